// Builds the small widgets that several tabs use.
import { COLOURS } from '../../../page/web/colours.js';
import { html } from '../../../page/web/dom.js';
import { numberText } from '../../../page/web/format.js';
import { menu } from '../../../page/web/widgets.js';

/** @typedef {import('../../../page/web/dom.js').Child} Content */

/**
 * They differ in shape too, so no colour need be told from another.
 * @returns {Record<LevelStatus, { label: LevelStatus, colour: string, shape: Shape }>}
 */
export function statusMarks() {
  return {
    passed: { label: 'passed', colour: '#0072b2', shape: 'circle' },
    failed: { label: 'failed', colour: COLOURS.error, shape: 'cross' },
    inconclusive: { label: 'inconclusive', colour: COLOURS.warning, shape: 'triangle' },
    crashed: { label: 'crashed', colour: COLOURS.ink, shape: 'diamond' },
  };
}

/** @param {number} value */
export function valueText(value) {
  return numberText(value, 3);
}

/**
 * Unlike a rounded percentage, it never shows a rare failure as 0%.
 * @param {number} share
 */
export function shareText(share) {
  return share.toLocaleString('en-US', { style: 'percent', maximumSignificantDigits: 3 });
}

/**
 * A link to what was kept of the level, or null.
 * @param {BatchData} data
 * @param {string} level
 * @param {(file: string) => string} textOf
 */
export function keptLink(data, level, textOf) {
  const file = data.kept.find(([name]) => name === level)?.[1];
  return file ? html('a', { href: file.split('/').map(encodeURIComponent).join('/') }, textOf(file)) : null;
}

/**
 * @param {BatchData} data
 * @param {string} level
 */
export function levelName(data, level) {
  return html('code', {}, keptLink(data, level, () => level) ?? level);
}

/**
 * @param {BatchData} data
 * @param {Listing<string>} levels
 */
export function levelNames(data, { items, count }) {
  const rest = count > items.length && `and ${numberText(count - items.length)} more`;
  return html('span', { class: 'names' }, ...items.flatMap((level) => [levelName(data, level), ' ']), rest);
}

/** @param {Listing<unknown>} listing */
export function restNote({ items, count }) {
  return count > items.length && aside(`And ${numberText(count - items.length)} more, in summary.json.`);
}

/** @param {string} text */
export function aside(text) {
  return html('p', { class: 'aside' }, text);
}

/**
 * @param {string[]} heads
 * @param {Content[][]} rows
 */
export function tableOf(heads, rows) {
  const head = html('tr', {}, ...heads.map((text) => html('th', { scope: 'col' }, text)));
  const body = rows.map((cells) => html('tr', {}, ...cells.map((cell) => html('td', {}, cell))));
  return html('div', { class: 'wide' }, html('table', { class: 'sides' }, head, ...body));
}

/**
 * @param {string} label
 * @param {string[]} names
 * @param {() => void} changed
 */
export function picker(label, names, changed) {
  const select = menu(
    label,
    names.map((name) => [name, name]),
    changed,
  );
  return { select, element: html('label', { class: 'field' }, label, select) };
}

/**
 * Fills an element once it is shown, and again when its width changes, so that text in a chart keeps its size.
 * @param {(width: number) => Node[]} draw
 */
export function fitted(draw) {
  const element = html('div', { class: 'fitted' });
  let width = 0;
  const redraw = () => {
    width = element.clientWidth;
    if (width > 0) element.replaceChildren(...draw(width));
  };
  // Drawing changes the height, which must not happen while the observer is being told of sizes.
  new ResizeObserver(() => element.clientWidth !== width && requestAnimationFrame(redraw)).observe(element);
  return { element, redraw };
}
