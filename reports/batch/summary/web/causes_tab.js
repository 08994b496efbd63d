// Builds the tab that shows what broke, how often, since when, and the best example of it.
import { html } from '../../../page/web/dom.js';
import { counted, numberText } from '../../../page/web/format.js';
import { copyRow, section, tag } from '../../../page/web/widgets.js';
import { aside, keptLink, levelNames, restNote, tableOf } from './parts.js';

/**
 * @param {BatchData} data
 * @param {CauseGroup} cause
 */
function causeDetails(data, cause) {
  const link = keptLink(
    data,
    cause.example,
    (file) => `Open its ${file.endsWith('.html') ? 'report' : 'standard error'}`,
  );
  const levels = levelNames(data, { items: cause.levels, count: cause.count });
  return [
    cause.reason && html('p', {}, `Waived until ${cause.expires}: ${cause.reason}`),
    cause.assets.length > 0 && html('ul', {}, ...cause.assets.map((line) => html('li', {}, line))),
    html('p', {}, 'Smallest example ', html('code', {}, cause.example), `: ${cause.message}`, link && ' · ', link),
    cause.standardError && html('pre', { tabindex: 0, 'aria-label': 'Standard error' }, cause.standardError),
    cause.command && copyRow('Command', cause.command),
    cause.count > 1 && html('details', {}, html('summary', {}, `Its ${counted(cause.count, 'level')}`), levels),
  ];
}

/**
 * @param {BatchData} data
 * @param {string} heading
 * @param {Listing<CauseGroup>} causes
 * @param {'error' | 'undecided' | 'warning' | 'waived'} kind
 */
function causeSection(data, heading, causes, kind) {
  const cardOf = (/** @type {CauseGroup} */ cause) =>
    html(
      'details',
      { class: `cause ${kind}`, open: kind === 'error' || kind === 'undecided' },
      html(
        'summary',
        {},
        html('b', {}, cause.key),
        ' ',
        html('span', { class: 'often' }, cause.howOften),
        ' ',
        html('span', { class: 'aside' }, cause.headline),
      ),
      ...causeDetails(data, cause),
    );
  return causes.count > 0 && section(`${heading} (${causes.count})`, ...causes.items.map(cardOf), restNote(causes));
}

/** @param {BatchData} data */
function gateSection({ gates }) {
  const comparison = () => [' · ', html('a', { href: 'diff.html' }, 'Open the comparison')];
  const items = gates.items.map(({ verdict, name, message }) =>
    html(
      'li',
      {},
      tag(verdict),
      ' ',
      html('b', {}, name),
      `: ${message}`,
      ...(name === 'baseline' ? comparison() : []),
    ),
  );
  return gates.count > 0 && section('Gates', html('ul', { class: 'rows gates' }, ...items), restNote(gates));
}

/** @param {BatchData} data */
function checkSection({ checks }) {
  /** @type {Verdict[]} */
  const verdicts = ['pass', 'fail', 'inconclusive', 'not-checked'];
  const rows = checks.map(({ name, levels }) => [name, ...verdicts.map((one) => numberText(levels[one] ?? 0))]);
  return section(
    'Levels by check',
    rows.length > 0 ? tableOf(['Check', 'Pass', 'Fail', 'Inconclusive', 'Not checked'], rows) : aside('No check ran.'),
  );
}

/**
 * @param {string} heading
 * @param {Listing<string>} texts
 */
function noticeSection(heading, texts) {
  const notices = texts.items.map((text) => html('p', { class: 'notice' }, text));
  return texts.count > 0 && section(heading, ...notices, restNote(texts));
}

/** @param {BatchData} data */
export function causesTab(data) {
  return html(
    'div',
    {},
    noticeSection('Why the batch is incomplete', data.problems),
    gateSection(data),
    causeSection(data, 'Causes', data.causes, 'error') || section('Causes', aside('No error counts against a level.')),
    causeSection(data, 'Undecided', data.undecided, 'undecided'),
    causeSection(data, 'Warnings', data.warnings, 'warning'),
    causeSection(data, 'Waived', data.waived, 'waived'),
    noticeSection('Notes', data.notes),
    checkSection(data),
  );
}
