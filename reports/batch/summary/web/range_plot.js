// Draws an expressive-range plot, which shows where the levels lie in the plane of two metrics.
import { COLOURS } from '../../../page/web/colours.js';
import { html, svg } from '../../../page/web/dom.js';
import { counted, numberText } from '../../../page/web/format.js';
import { SHAPES } from '../../../page/web/shapes.js';
import { keyList } from '../../../page/web/widgets.js';
import { aside, fitted, levelName, picker, statusMarks, valueText } from './parts.js';
import { PlotFrame, followPointer, numberAxis } from './plot_frame.js';

/** Past this many levels, dots hide each other, so density is shown. */
const MOST_DOTS = 500;
const DENSITY_CELL_PX = 14;
const DENSITY_BLUES = ['#deebf7', '#c6dbef', '#9ecae1', '#6baed6', '#4292c6'];
const POINTING_PX = 24;
const FAILURE_PULL_PX = 3;
const USUAL_PAIR = ['reach.area_m2', 'budget.worst_draw_calls'];
const MOST_NAMED_NEIGHBOURS = 5;

/** @typedef {{ row: number, x: number, y: number }} Dot In pixels. */

/**
 * @param {BatchMetric} metric
 * @param {number} ticks
 */
function metricAxis({ min, max, histogram }, ticks) {
  return numberAxis({ least: min, most: max, isWhole: histogram.isWhole }, ticks);
}

/**
 * A whole number of values falls in each cell, or counts would be drawn in stripes.
 * @param {BatchMetric} metric
 * @param {number} pixels Of its axis.
 */
function cellsAlong({ min, max, histogram: { isWhole } }, pixels) {
  const wanted = ((max - min) * DENSITY_CELL_PX) / pixels || 1;
  const size = isWhole ? Math.max(1, Math.round(wanted)) : wanted;
  const start = min - (isWhole ? 0.5 : size / 2);
  return {
    indexOf: (/** @type {number | null} */ value) => Math.floor((Number(value) - start) / size),
    edgeOf: (/** @type {number} */ index) => start + index * size,
  };
}

/**
 * @param {PlotFrame} frame
 * @param {BatchMetric[]} metrics Across and up.
 * @param {Dot[]} dots
 */
function densityCells(frame, [across, up], dots) {
  const [columns, lines] = [cellsAlong(across, frame.right - frame.left), cellsAlong(up, frame.bottom - frame.top)];
  const xOf = (/** @type {number} */ i) => Math.min(frame.right, Math.max(frame.left, frame.xOf(columns.edgeOf(i))));
  const yOf = (/** @type {number} */ j) => Math.min(frame.bottom, Math.max(frame.top, frame.yOf(lines.edgeOf(j))));
  /** @type {Map<string, number>} */
  const counts = new Map();
  for (const { row } of dots) {
    const [i, j] = [columns.indexOf(across.values[row]), lines.indexOf(up.values[row])];
    const outline = `M${xOf(i)} ${yOf(j)}H${xOf(i + 1)}V${yOf(j + 1)}H${xOf(i)}Z`;
    counts.set(outline, (counts.get(outline) ?? 0) + 1);
  }
  const step = Math.ceil(Math.max(1, ...counts.values()) / DENSITY_BLUES.length);
  const cells = [...counts].map(([d, count]) => svg('path', { d, fill: DENSITY_BLUES[Math.ceil(count / step) - 1] }));
  const key = DENSITY_BLUES.map((colour, i) => ({
    colour,
    label: (step > 1 ? `${i * step + 1}–` : '') + (i + 1) * step + (i === DENSITY_BLUES.length - 1 ? ' levels' : ''),
  }));
  return { cells, key };
}

/**
 * Those that passed lie under the others.
 * @param {BatchData} data
 * @param {Dot[]} dots
 * @param {boolean} isDense
 */
function dotMarks({ rows, outliers }, dots, isDense) {
  const farOut = new Set(outliers.items.map(({ level }) => level));
  return Object.values(statusMarks()).map(({ label, colour, shape }) => {
    const hasPassed = label === 'passed';
    const [full, crowded] = hasPassed ? [0.6, 0.2] : [0.8, 0.55];
    const scaleOf = (/** @type {number} */ row) => (isDense && !farOut.has(rows[row].name) ? crowded : full);
    const marks = dots
      .filter(({ row }) => rows[row].status === label)
      .map(({ row, x, y }) =>
        svg('path', { d: SHAPES[shape], transform: `translate(${x} ${y}) scale(${scaleOf(row)})` }),
      );
    const look = hasPassed ? { 'fill-opacity': 0.6 } : { stroke: COLOURS.paper };
    return svg('g', { class: label, fill: colour, ...look }, ...marks);
  });
}

/**
 * The dots at the one place nearest to the pointer, with those that did not pass first.
 * @param {BatchData} data
 * @param {Dot[]} dots
 * @param {number} x
 * @param {number} y
 */
function dotsNear({ rows }, dots, x, y) {
  // The marks of failures are larger, and would be hard to hit in a crowd.
  const gapTo = (/** @type {Dot} */ dot) =>
    Math.hypot(dot.x - x, dot.y - y) + (rows[dot.row].status === 'passed' ? FAILURE_PULL_PX : 0);
  const near = dots.filter((dot) => gapTo(dot) <= POINTING_PX).sort((a, b) => gapTo(a) - gapTo(b));
  return near.filter((dot) => dot.x === near[0].x && dot.y === near[0].y);
}

/**
 * @param {BatchData} data
 * @param {BatchMetric[]} metrics
 * @param {Dot[]} dots At one place.
 */
function dotReading(data, metrics, dots) {
  const named = dots.slice(0, MOST_NAMED_NEIGHBOURS).map(({ row }) => data.rows[row]);
  const values = metrics.map(({ name, values }) => `${name} ${valueText(Number(values[dots[0].row]))}`);
  return [
    ...named.flatMap(({ name, status }, i) => [i > 0 ? ', ' : '', levelName(data, name), ` ${status}`]),
    dots.length > named.length ? ` and ${numberText(dots.length - named.length)} more` : '',
    `: ${values.join(', ')}`,
  ];
}

/**
 * @param {BatchData} data
 * @param {number} drawn
 */
function plotCaveats({ rows, evenRows, levels, counts }, drawn) {
  const present = levels - counts.missing;
  const sample =
    `This is an even sample of ${numberText(evenRows)} of the ${numberText(present)} levels, with ` +
    `${numberText(rows.length - evenRows)} more that did not pass or are outliers, which therefore look commoner than they are. ` +
    `metrics.csv has them all. `;
  const lacking = `Not drawn, for lack of one of these metrics: ${counted(rows.length - drawn, 'level')}.`;
  return aside((evenRows < present ? sample : '') + (drawn < rows.length ? lacking : ''));
}

/**
 * @param {BatchData} data
 * @param {BatchMetric[]} metrics Across and up.
 * @param {number} width
 */
function rangeChart(data, metrics, width) {
  const [across, up] = metrics;
  const height = Math.round(Math.max(280, Math.min(0.9 * width, innerHeight - 350)));
  const frame = new PlotFrame({ width, height }, metricAxis(across, Math.max(4, width / 90)), metricAxis(up, 7));
  const dots = data.rows.flatMap((_, row) => {
    const [x, y] = [across.values[row], up.values[row]];
    return x === null || y === null ? [] : [{ row, x: frame.xOf(x), y: frame.yOf(y) }];
  });
  const isDense = dots.length > MOST_DOTS;
  const sample = dots.filter(({ row }) => row < data.evenRows);
  const { cells, key } = isDense ? densityCells(frame, metrics, sample) : { cells: [], key: [] };
  const ring = svg('circle', { r: 0, class: 'ring' });
  const chart = frame.chart(`${up.name} against ${across.name}`, ...cells, ...dotMarks(data, dots, isDense), ring);
  const reading = html('p', { class: 'pointed', role: 'status' }, 'Point at a dot to see its level.');
  followPointer(chart, (x, y) => {
    const near = dotsNear(data, dots, x, y);
    if (near.length === 0) return;
    for (const [name, value] of Object.entries({ cx: near[0].x, cy: near[0].y, r: 9 }))
      ring.setAttribute(name, `${value}`);
    reading.replaceChildren(...dotReading(data, metrics, near));
  });
  const marks = Object.values(statusMarks()).filter(({ label }) =>
    dots.some(({ row }) => data.rows[row].status === label),
  );
  return [
    html('div', { class: 'aside' }, `↑ ${up.name}`),
    chart,
    html('div', { class: 'aside across' }, `${across.name} →`),
    reading,
    keyList([...marks, ...key]),
    plotCaveats(data, dots.length),
  ];
}

/**
 * A level's size and its cost, or else those with the most different values.
 * @param {BatchMetric[]} metrics
 */
function firstPair(metrics) {
  const variety = new Map(metrics.map((metric) => [metric, new Set(metric.values).size]));
  const ranked = [...metrics].sort((a, b) => Number(variety.get(b)) - Number(variety.get(a)));
  const usual = USUAL_PAIR.flatMap((wanted) => metrics.filter(({ name, min, max }) => name === wanted && min < max));
  const [across, up = across] = new Set([...usual, ...ranked]);
  return [across, up];
}

/** @param {BatchData} data */
export function rangePlot(data) {
  const names = data.metrics.map(({ name }) => name);
  const chosen = () => pickers.map(({ select }) => data.metrics[select.selectedIndex]);
  const { element, redraw } = fitted((width) => rangeChart(data, chosen(), width));
  const pickers = ['Across', 'Up'].map((label) => picker(label, names, redraw));
  firstPair(data.metrics).forEach(({ name }, i) => (pickers[i].select.value = name));
  return html(
    'div',
    { class: 'range' },
    html('div', { class: 'pickers' }, ...pickers.map((one) => one.element)),
    element,
  );
}
