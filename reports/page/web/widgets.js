// Builds the small widgets that several panels use.
import { html, svg } from './dom.js';
import { SHAPES } from './shapes.js';

const COPIED_MS = 1500;

/** @param {KeyEntry} entry */
export function swatch({ colour, shape }) {
  const sample =
    shape === 'line' || shape === 'dashes'
      ? svg('path', {
          d: 'M-8 0H8',
          stroke: colour,
          'stroke-width': 3,
          'stroke-dasharray': shape === 'dashes' && '4 2',
        })
      : svg('path', { d: shape ? SHAPES[shape] : 'M-7-7H7V7H-7Z', fill: colour, stroke: !shape && '#0003' });
  return svg('svg', { class: 'swatch', viewBox: '-8 -8 16 16', 'aria-hidden': 'true' }, sample);
}

/** @param {KeyEntry[]} entries */
export function keyList(entries) {
  return html('ul', { class: 'key' }, ...entries.map((entry) => html('li', {}, swatch(entry), entry.label)));
}

/** @param {Verdict | Finding['severity']} kind */
export function tag(kind) {
  return html('span', { class: `tag ${kind}` }, kind.replace('-', ' '));
}

/**
 * @param {string} label
 * @param {() => void} click
 */
export function button(label, click) {
  return html('button', { type: 'button', click }, label);
}

/**
 * @param {string} label
 * @param {[string, string][]} options Values and their texts.
 * @param {(value: string) => void} choose
 */
export function menu(label, options, choose) {
  return html(
    'select',
    { 'aria-label': label, change: (event) => choose(event.target.value) },
    ...options.map(([value, text]) => html('option', { value }, text)),
  );
}

/**
 * A bar that is filled to a share of its length.
 * @param {number} share
 * @param {string} colour
 */
export function bar(share, colour) {
  return html('span', { class: 'bar' }, html('span', { style: `width: ${100 * share}%; background: ${colour}` }));
}

/**
 * @param {string} heading
 * @param {import('./dom.js').Child[]} children
 */
export function section(heading, ...children) {
  return html('section', {}, html('h2', {}, heading), ...children);
}

/**
 * Null if there are no items.
 * @param {string} heading
 * @param {import('./dom.js').Child[]} items
 */
export function folded(heading, items) {
  if (items.length === 0) return null;
  return html(
    'details',
    {},
    html('summary', {}, `${heading} (${items.length})`),
    html('ul', {}, ...items.map((item) => html('li', {}, item))),
  );
}

/**
 * A page that is served over plain HTTP has no clipboard interface, so there the text is selected and copied.
 * @param {string} label
 * @param {string} text
 */
export function copyRow(label, text) {
  const field = html('input', { readonly: true, value: text, 'aria-label': label });
  const copy = html('button', { type: 'button', 'aria-label': `Copy: ${label}` }, 'Copy');
  copy.addEventListener('click', async () => {
    field.select();
    const isCopied = await Promise.resolve()
      .then(() => navigator.clipboard.writeText(text))
      .then(
        () => true,
        () => document.execCommand('copy'),
      );
    copy.textContent = isCopied ? 'Copied' : 'Selected';
    setTimeout(() => (copy.textContent = 'Copy'), COPIED_MS);
  });
  return html('div', { class: 'copy' }, html('span', {}, label), field, copy);
}
