// Builds the page, and shows what the address's fragment names: a tab, or `finding=FINGERPRINT`.
import { balancePanel } from './panels/balance_panel.js';
import { placeOf, readData } from './data.js';
import { html } from './dom.js';
import { findingPanel, flyToFinding } from './panels/finding_panel.js';
import { FindingList } from './panels/findings_panel.js';
import { performancePanel } from './panels/performance_panel.js';
import { Stage } from './view/stage.js';
import { summaryPanel } from './panels/summary_panel.js';
import { Timeline } from './view/timeline.js';
import { legend, toolbar, zoomButtons } from './view/toolbar.js';

/** @typedef {{ label: string, panel: HTMLElement, layer?: Layer }} Tab */

/**
 * @param {Page} page
 * @param {FindingList} list
 * @returns {Map<string, Tab>}
 */
function tabsOf(page, list) {
  const firstLayerOf = (/** @type {string} */ check) =>
    page.stage.layerGroups.find((group) => group.check === check)?.layers[0];
  return new Map([
    ['summary', { label: 'Summary', panel: summaryPanel(page) }],
    ['findings', { label: `Findings (${page.data.findingCount})`, panel: list.element }],
    ['balance', { label: 'Balance', panel: balancePanel(page), layer: firstLayerOf('balance') }],
    ['performance', { label: 'Performance', panel: performancePanel(page), layer: firstLayerOf('budget') }],
  ]);
}

/**
 * @param {Page} page
 * @param {Tab} tab
 * @param {Finding[]} findings
 */
function showOverview({ data, stage, timeline }, tab, findings) {
  const first = data.findings[data.priorities[0]?.finding];
  timeline.cue(-1);
  stage.set({
    focus: null,
    peephole: null,
    findings,
    cut: stage.overviewCut,
    layer: tab.layer ?? stage.layerGroups[0].layers[0],
  });
  const isUrgent = findings.includes(first) && first.severity === 'error';
  stage.set({ storey: isUrgent ? stage.storeyAt(placeOf(first)) : stage.spawnStorey });
  stage.showAll();
}

/** @param {PageData} data */
function reportHeader({ verdict, level, tally }) {
  // A long path would push the rest off the first screen.
  const nameStart = Math.max(level.lastIndexOf('/', level.length - 2), level.lastIndexOf('\\')) + 1;
  return html(
    'header',
    {},
    html('h1', {}, html('span', { class: `verdict ${verdict}` }, verdict), ' ', level.slice(nameStart)),
    nameStart > 0 && html('p', { class: 'folder aside', title: level }, level),
    html('p', {}, tally),
  );
}

/** @param {PageData} data */
function showReport(data) {
  const stage = new Stage(data);
  const page = { data, stage, timeline: new Timeline(stage) };
  const list = new FindingList(page);
  const tabs = tabsOf(page, list);
  const links = [...tabs].map(([name, { label }]) => html('a', { href: `#${name}` }, label));
  const panel = html('div', { class: 'panel' });
  const main = html(
    'main',
    { class: 'report' },
    reportHeader(data),
    html('nav', {}, ...links),
    panel,
    html(
      'div',
      { class: 'stage' },
      toolbar(stage),
      html('div', { class: 'frame' }, stage.element, zoomButtons(stage), stage.readout),
      legend(stage),
      page.timeline.element,
    ),
  );

  const navigate = () => {
    const [name, id] = location.hash.slice(1).split('=');
    const finding = name === 'finding' ? data.findings.find((one) => one.id === id) : undefined;
    const tabName = name === 'finding' ? 'findings' : tabs.has(name) ? name : 'summary';
    const tab = /** @type {Tab} */ (tabs.get(tabName));
    for (const link of links) link.setAttribute('aria-current', String(link.hash === `#${tabName}`));
    main.classList.toggle('level-first', !!finding);
    panel.replaceChildren(finding ? findingPanel(page, finding, list.shown) : tab.panel);
    if (name === 'finding' && !finding)
      panel.prepend(
        html('p', { class: 'notice' }, `This page has no finding ${id}. The link may be from another run.`),
      );
    panel.scrollTop = 0;
    scrollTo(0, 0);
    if (finding) return flyToFinding(page, finding);
    const check = { balance: 'balance', performance: 'budget' }[tabName];
    showOverview(
      page,
      tab,
      tabName === 'findings' ? list.shown : data.findings.filter((one) => !check || one.check === check),
    );
  };
  document.getElementById('plain')?.replaceWith(main);
  addEventListener('hashchange', navigate);
  navigate();
}

showReport(await readData(document.getElementById('data')?.textContent ?? ''));
