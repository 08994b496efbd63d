// Lists the findings. Its filters also decide which of them the level shows.
import { linkTo } from '../data.js';
import { html } from '../dom.js';
import { counted } from '../format.js';
import { menu, tag } from '../widgets.js';

/** @type {Record<string, { label: string, keyOf: (finding: Finding) => string }>} */
const ORDERS = {
  severity: { label: 'Errors first', keyOf: (finding) => finding.severity },
  code: { label: 'By kind', keyOf: (finding) => finding.code },
  subject: { label: 'By name', keyOf: (finding) => finding.subject },
  body: { label: 'By body', keyOf: (finding) => finding.body },
};

/** @param {Finding} finding */
function findingRow(finding) {
  return html(
    'li',
    {},
    html(
      'a',
      { class: 'row', href: linkTo(finding) },
      html('span', {}, tag(finding.severity), ' ', html('b', {}, finding.headline)),
      html('span', { class: 'message' }, finding.message),
    ),
  );
}

export class FindingList {
  #page;
  #filters = { severity: '', code: '', body: '' };
  #order = ORDERS.severity;
  #search = html('input', {
    type: 'search',
    placeholder: 'Search',
    'aria-label': 'Search',
    input: () => this.#update(),
  });
  #count = html('p', { class: 'aside', role: 'status' });
  #rows = html('ul', { class: 'rows', 'aria-label': 'Findings' });

  /** @param {Page} page */
  constructor(page) {
    this.#page = page;
    /** As they are filtered and sorted. */
    this.shown = page.data.findings;
    const order = menu(
      'Sort',
      Object.entries(ORDERS).map(([key, { label }]) => [key, label]),
      (key) => {
        this.#order = ORDERS[key];
        this.#update();
      },
    );
    const filters = html(
      'div',
      { class: 'filters', hidden: this.shown.length === 0 },
      this.#search,
      order,
      this.#filter('severity', 'Severity', 'Any severity'),
      this.#filter('code', 'Kind', 'Any kind'),
      this.#filter('body', 'Body', 'Any body'),
    );
    this.element = html('div', {}, filters, this.#count, this.#rows);
    this.#update();
  }

  /**
   * @param {'severity' | 'code' | 'body'} field
   * @param {string} label
   * @param {string} anything
   */
  #filter(field, label, anything) {
    const values = [...new Set(this.#page.data.findings.map((finding) => finding[field]))].filter(Boolean).sort();
    return menu(
      label,
      [['', anything], ...values.map((value) => /** @type {[string, string]} */ ([value, value]))],
      (value) => {
        this.#filters[field] = value;
        this.#update();
      },
    );
  }

  /** @param {Finding} finding */
  #passes(finding) {
    const text = [
      finding.headline,
      finding.message,
      finding.subject,
      finding.code,
      finding.check,
      finding.fingerprint,
    ].join(' ');
    return (
      this.#search.value
        .toLowerCase()
        .split(' ')
        .every((word) => text.toLowerCase().includes(word)) &&
      Object.entries(this.#filters).every(
        ([field, value]) => !value || finding[/** @type {keyof Finding} */ (field)] === value,
      )
    );
  }

  #update() {
    const { data, stage } = this.#page;
    const { keyOf } = this.#order;
    const { compare } = new Intl.Collator('en', { numeric: true });
    this.shown = data.findings.filter((finding) => this.#passes(finding)).sort((a, b) => compare(keyOf(a), keyOf(b)));
    const all = counted(data.findingCount, 'finding');
    this.#count.textContent = this.shown.length === data.findingCount ? all : `${this.shown.length} of ${all}`;
    this.#rows.replaceChildren(...this.shown.map(findingRow));
    stage.set({ findings: this.shown });
  }
}
