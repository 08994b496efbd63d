// Builds the page, and shows the tab that the address's fragment names.
import { COLOURS } from '../../../page/web/colours.js';
import { html } from '../../../page/web/dom.js';
import { counted, numberText } from '../../../page/web/format.js';
import { unpackedData } from '../../../page/web/unpack.js';
import { keyList } from '../../../page/web/widgets.js';
import { causesTab } from './causes_tab.js';
import { metricsTab } from './metrics_tab.js';
import { statusMarks } from './parts.js';
import { trendsTab } from './trends_tab.js';
import { varietyTab } from './variety_tab.js';

/** @param {BatchData} data */
function batchHeader({ verdict, title, levels, counts, failureRate }) {
  const missing = { label: /** @type {const} */ ('missing'), colour: COLOURS.ground };
  const parts = [...Object.values(statusMarks()), missing].filter(({ label }) => counts[label] > 0);
  const shares = parts.map(({ label, colour }) =>
    html('i', { style: `flex: ${counts[label]}; background: ${colour}` }),
  );
  return html(
    'header',
    {},
    html('h1', {}, html('span', { class: `verdict ${verdict}` }, verdict), ' ', title),
    html('p', { class: 'rate' }, `Failure rate: ${failureRate}`),
    html('div', { class: 'shares' }, ...shares),
    html(
      'div',
      { class: 'counts' },
      html('b', {}, counted(levels, 'level')),
      keyList(parts.map(({ label, colour }) => ({ colour, label: `${numberText(counts[label])} ${label}` }))),
    ),
  );
}

/** @param {BatchData} data */
function showBatch(data) {
  const tabs = [
    { name: 'causes', label: 'Causes', panel: causesTab(data) },
    { name: 'metrics', label: 'Metrics', panel: metricsTab(data) },
    { name: 'variety', label: 'Variety', panel: varietyTab(data) },
  ];
  if (data.nights.length > 0) tabs.push({ name: 'trends', label: 'Trends', panel: trendsTab(data) });
  const links = tabs.map(({ name, label }) => html('a', { href: `#${name}` }, label));
  const panel = html('div', { class: 'panel' });
  const navigate = () => {
    const tab = tabs.find(({ name }) => location.hash === `#${name}`) ?? tabs[0];
    for (const link of links) link.setAttribute('aria-current', String(link.hash === `#${tab.name}`));
    panel.replaceChildren(tab.panel);
  };
  const main = html('main', { class: 'batch' }, batchHeader(data), html('nav', {}, ...links), panel);
  document.getElementById('plain')?.replaceWith(main);
  addEventListener('hashchange', navigate);
  navigate();
}

showBatch(await unpackedData(document.getElementById('data')?.textContent ?? ''));
