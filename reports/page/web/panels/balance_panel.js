// Builds the Balance panel, which compares the teams side by side.
import { sideColour } from '../colours.js';
import { whyNothingFrom } from '../data.js';
import { html } from '../dom.js';
import { factionBadge } from './factions.js';
import { numberText, percentText, sentence } from '../format.js';
import { bar, button, section, swatch } from '../widgets.js';

/** @param {Contest} contest */
function contestVerdict({ shares, even_share: even, detectable_share: detectable }) {
  const ahead = shares.filter(({ decided, interval }) => decided > 0 && interval[0] > even).map(({ side }) => side);
  const behind = shares.filter(({ decided, interval }) => decided > 0 && interval[1] < even).map(({ side }) => side);
  if (ahead.length > 0) return `More wins than chance explains: ${ahead.join(', ')}.`;
  if (behind.length > 0) return `Fewer wins than chance explains: ${behind.join(', ')}.`;
  if (shares.every(({ decided }) => decided === 0)) return 'No match was decided, so they say nothing of fairness.';
  const power =
    detectable === null
      ? 'These are too few matches to show one.'
      : `A side that wins ${percentText(detectable)} would most likely have shown.`;
  return `No advantage is shown. ${power}`;
}

/**
 * @param {PageData} data
 * @param {Contest} contest
 */
function contestSection(data, contest) {
  const at = (/** @type {number} */ share) => `${100 * share}%`;
  const rows = contest.shares.map(({ side, share, interval: [low, high], wins, decided }) => {
    const background = `background: ${sideColour(data, side)}`;
    return html(
      'tr',
      {},
      html('th', { scope: 'row' }, side),
      html(
        'td',
        {},
        html(
          'span',
          { class: 'interval' },
          html('i', { class: 'even', style: `left: ${at(contest.even_share)}` }),
          html('i', { class: 'range', style: `left: ${at(low)}; width: ${at(high - low)}; ${background}` }),
          share !== null && html('i', { class: 'estimate', style: `left: ${at(share)}; ${background}` }),
        ),
      ),
      html(
        'td',
        { title: `${wins} of ${decided}` },
        html('b', {}, share === null ? 'none' : percentText(share)),
        html('span', { class: 'aside' }, ` ${numberText(100 * low, 0)}–${numberText(100 * high, 0)}%`),
      ),
    );
  });
  const contact =
    contest.first_contact_s === null
      ? 'the sides never met'
      : `first contact after ${numberText(contest.first_contact_s, 1)} s`;
  return section(
    `Wins: ${contest.mode}`,
    html('p', {}, contestVerdict(contest)),
    html('table', { class: 'bars' }, ...rows),
    html(
      'p',
      { class: 'aside' },
      `${numberText(contest.matches)} bot matches, ${numberText(contest.draws)} drawn; ${contact}. `,
      `Bars are 99% intervals, and the line is an even ${percentText(contest.even_share)}.`,
    ),
  );
}

/**
 * The rows of the comparison: a label, and each side's value.
 * @param {Side[]} sides
 * @returns {{ label: string, values: (number | null | undefined)[], textOf: (value: number) => string }[]}
 */
function comparisonsOf(sides) {
  const isGoal = (/** @type {Side['ways'][0]} */ way) => way.kind === 'goal';
  const hasOneGoalEach = sides.every(({ ways }) => ways.filter(isGoal).length === 1);
  const goals = new Set(sides.flatMap(({ ways }) => ways.filter(isGoal).map((way) => way.target)));
  const itemKinds = new Set(
    sides.flatMap(({ ways }) => ways.filter((way) => way.kind !== 'goal').map((way) => way.kind)),
  );
  const length = (/** @type {number} */ value) => `${numberText(value, 1)} m`;
  const nearest = (/** @type {Side['ways']} */ ways) =>
    ways.length === 0
      ? undefined
      : (ways
          .map((way) => way.length)
          .filter((one) => one !== null)
          .sort((a, b) => a - b)[0] ?? null);
  const wayRow = (/** @type {string} */ label, /** @type {(way: Side['ways'][0]) => boolean} */ isIt) => ({
    label,
    values: sides.map(({ ways }) => nearest(ways.filter(isIt))),
    textOf: length,
  });
  return [
    ...(hasOneGoalEach
      ? [wayRow('Way to the goal', isGoal)]
      : [...goals].map((goal) => wayRow(`Way to ${goal}`, (way) => way.target === goal))),
    ...[...itemKinds].map((kind) => wayRow(`Nearest ${kind}`, (way) => way.kind === kind)),
    {
      label: 'Safe ground',
      values: sides.map((side) => side.safe_area_m2),
      textOf: (value) => `${numberText(value, 0)} m²`,
    },
    { label: 'Own ground with cover', values: sides.map((side) => side.cover_share), textOf: percentText },
    ...(itemKinds.size > 0
      ? [{ label: 'Value of its safe items', values: sides.map((side) => side.resource_safety), textOf: numberText }]
      : []),
  ];
}

/**
 * @param {PageData} data
 * @param {Side[]} sides
 */
function comparisonTable(data, sides) {
  const colours = sides.map(({ name }) => sideColour(data, name));
  const head = sides.map(({ name }, i) =>
    html(
      'th',
      { scope: 'col' },
      swatch({ colour: colours[i], shape: 'triangle', label: name }),
      ' ',
      name,
      factionBadge(data, name),
    ),
  );
  const rows = comparisonsOf(sides).map(({ label, values, textOf }) => {
    const most = Math.max(...values.map((value) => value ?? 0)) || 1;
    const cells = values.map((value, i) =>
      typeof value === 'number'
        ? html('td', {}, textOf(value), bar(value / most, colours[i]))
        : html('td', {}, value === null ? 'no way' : '–'),
    );
    return html('tr', {}, html('th', { scope: 'row' }, label), ...cells);
  });
  return html(
    'div',
    { class: 'wide' },
    html('table', { class: 'sides' }, html('tr', {}, html('td'), ...head), ...rows),
  );
}

/** @param {Page} page */
export function balancePanel({ data, timeline }) {
  const { balance } = data;
  if (!balance) return section('Balance', html('p', {}, sentence(whyNothingFrom(data, 'balance'))));
  const matches = data.recordings.flatMap((one, index) =>
    one?.kind === 'match' ? [button(one.name, () => timeline.play(index))] : [],
  );
  return html(
    'div',
    {},
    ...balance.contests.map((contest) => contestSection(data, contest)),
    section(balance.has_teams ? 'The teams' : 'The spawns', comparisonTable(data, balance.sides)),
    matches.length > 0 && section('Watch a match', html('p', { class: 'buttons' }, ...matches)),
  );
}
