// Builds the tab that charts a history night by night: the failure rate, the causes and the median of any metric.
import { COLOURS, seriesColour } from '../../../page/web/colours.js';
import { html, svg } from '../../../page/web/dom.js';
import { counted, numberText } from '../../../page/web/format.js';
import { SHAPES } from '../../../page/web/shapes.js';
import { keyList, section } from '../../../page/web/widgets.js';
import { aside, fitted, picker, shareText, valueText } from './parts.js';
import { PlotFrame, followPointer, numberAxis } from './plot_frame.js';

const TREND_HEIGHT_PX = 190;
const DATE_LABEL_PX = 110;
const COMMONEST = 'the most common';

/**
 * A value for each night, or null where it has none.
 * @typedef {{ label: string, colour: string, shape: Shape, values: (number | null)[] }} TrendLine
 * @typedef {{ label: string, lines: TrendLine[], isShare?: boolean, hasIntervals?: boolean,
 *   textOf: (night: number) => string }} Trend
 */

/**
 * A night without failures has no rate if it skipped a check that was failing.
 * @param {Night} night
 */
const hasRate = ({ levels, failing, skippedChecks }) => levels > 0 && (failing > 0 || skippedChecks.length === 0);

/**
 * Batches are spaced evenly, since one date may have several.
 * @param {Night[]} nights
 * @param {number} width
 * @returns {PlotAxis}
 */
function nightAxis(nights, width) {
  const stride = Math.ceil((nights.length * DATE_LABEL_PX) / width);
  const ticks = nights.map(({ date }, value) => ({ value, label: date }));
  return { low: -0.5, high: nights.length - 0.5, ticks: ticks.reverse().filter((_, i) => i % stride === 0) };
}

/**
 * @param {PlotFrame} frame
 * @param {TrendLine} line
 */
function lineMarks(frame, { values, colour, shape }) {
  const places = values.map((value, night) => (value === null ? '' : `${frame.xOf(night)} ${frame.yOf(value)}`));
  const d = places.map((place, night) => place && (places[night - 1] ? 'L' : 'M') + place).join('');
  const scale = values.length > 60 ? 0.35 : 0.65;
  const markAt = (/** @type {string} */ place) =>
    svg('path', { d: SHAPES[shape], fill: colour, transform: `translate(${place}) scale(${scale})` });
  return [svg('path', { d, fill: 'none', stroke: colour, 'stroke-width': 1.5 }), ...places.filter(Boolean).map(markAt)];
}

/**
 * @param {PlotFrame} frame
 * @param {Night[]} nights
 */
function intervalBars(frame, nights) {
  const bars = nights.map((night, i) =>
    hasRate(night) ? `M${frame.xOf(i)} ${frame.yOf(night.low)}V${frame.yOf(night.high)}` : '',
  );
  const width = Math.min(14, 0.8 * (frame.xOf(1) - frame.xOf(0)));
  return svg('path', { d: bars.join(''), stroke: COLOURS.error, 'stroke-opacity': 0.22, 'stroke-width': width });
}

/**
 * @param {Night[]} nights
 * @param {Trend} trend
 * @param {number} width
 */
function trendChart(nights, { label, lines, isShare, hasIntervals, textOf }, width) {
  const values = lines.flatMap((line) => line.values).filter((value) => value !== null);
  if (hasIntervals) values.push(...nights.filter(hasRate).map(({ high }) => high));
  if (values.length === 0) return [aside('No night has any.')];
  const up = numberAxis({ least: Math.min(...values), most: Math.max(...values), isShare }, 5);
  const frame = new PlotFrame({ width, height: TREND_HEIGHT_PX }, nightAxis(nights, width), up);
  const cursor = svg('path', { stroke: COLOURS.faint, 'stroke-dasharray': '3 3' });
  const marks = lines.flatMap((line) => lineMarks(frame, line));
  const chart = frame.chart(label, cursor, ...(hasIntervals ? [intervalBars(frame, nights)] : []), ...marks);
  const reading = html('p', { class: 'pointed', role: 'status' });
  const read = (/** @type {number} */ night) => {
    cursor.setAttribute('d', `M${frame.xOf(night)} ${frame.top}V${frame.bottom}`);
    reading.textContent = `${nights[night].date}: ${nights[night].levels > 0 ? textOf(night) : 'no level has a result'}`;
  };
  followPointer(chart, (x) => {
    const night = Math.floor((nights.length * (x - frame.left)) / (frame.right - frame.left));
    read(Math.min(nights.length - 1, Math.max(0, night)));
  });
  read(nights.length - 1);
  return [chart, ...(lines.length > 1 ? [keyList(lines)] : []), reading];
}

/**
 * @param {BatchData} data
 * @returns {Trend}
 */
function rateTrend({ nights, confidence }) {
  const values = nights.map((night) => (hasRate(night) ? night.failing / night.levels : null));
  const textOf = (/** @type {number} */ night) => {
    const { levels, failing, low, high, skippedChecks } = nights[night];
    const skipped = skippedChecks.length > 0 ? `; not checked: ${skippedChecks.join(', ')}` : '';
    if (!hasRate(nights[night])) return `no rate${skipped}`;
    const interval = `${shareText(confidence)} interval ${shareText(failing && low)} to ${shareText(high)}`;
    return `${shareText(failing / levels)} (${numberText(failing)} of ${numberText(levels)}; ${interval})${skipped}`;
  };
  const label = 'Failure rate by night';
  const lines = [{ label, colour: COLOURS.error, shape: /** @type {Shape} */ ('circle'), values }];
  return { label, lines, isShare: true, hasIntervals: true, textOf };
}

/**
 * @param {Night[]} nights
 * @param {string[]} keys As many are drawn as there are shapes.
 * @returns {Trend}
 */
function causeTrend(nights, keys) {
  const counts = nights.map(({ causes }) => new Map(causes));
  const countOf = (/** @type {string} */ key, /** @type {number} */ night) =>
    nights[night].levels === 0 || nights[night].unchecked.includes(key) ? null : (counts[night].get(key) ?? 0);
  const lines = /** @type {Shape[]} */ (Object.keys(SHAPES)).slice(0, keys.length).map((shape, i) => ({
    label: keys[i],
    colour: seriesColour(i),
    shape,
    values: nights.map(({ levels }, night) => {
      const count = countOf(keys[i], night);
      return count === null ? null : count / levels;
    }),
  }));
  const textOf = (/** @type {number} */ night) =>
    `of ${counted(nights[night].levels, 'level')}, ` +
    lines
      .map(({ label }) => {
        const count = countOf(label, night);
        return count === null ? `${label} not checked` : `${label} in ${numberText(count)}`;
      })
      .join(', ');
  return { label: 'Share of levels with each cause, by night', lines, isShare: true, textOf };
}

/**
 * @param {Night[]} nights
 * @param {string} name
 * @returns {Trend}
 */
function medianTrend(nights, name) {
  const values = nights.map(({ medians }) => new Map(medians).get(name) ?? null);
  const textOf = (/** @type {number} */ night) => (values[night] === null ? 'not measured' : valueText(values[night]));
  const label = `Median of ${name} by night`;
  return { label, lines: [{ label, colour: seriesColour(0), shape: 'circle', values }], textOf };
}

/**
 * The last night's most common first, and then those of earlier nights.
 * @param {Night[]} nights
 */
function causeKeysOf(nights) {
  const ranked = [...nights].reverse().flatMap(({ causes }) => [...causes].sort((a, b) => b[1] - a[1]));
  return [...new Set(ranked.map(([key]) => key))];
}

/**
 * The one whose median has moved by the greatest share since the night before.
 * @param {Night[]} nights
 */
function mostMoved(nights) {
  const before = new Map(nights.at(-2)?.medians);
  const moveOf = (/** @type {[string, number]} */ [name, now]) => {
    const then = before.get(name) ?? now;
    return Math.abs(now - then) / (Math.abs(now) + Math.abs(then) || 1);
  };
  return [...nights[nights.length - 1].medians].sort((a, b) => moveOf(b) - moveOf(a))[0]?.[0];
}

/**
 * @param {Night[]} nights
 * @param {{ label: string, names: string[], first?: string }} choice
 * @param {(name: string) => Trend} trendOf
 */
function pickedTrend(nights, { label, names, first = names[0] }, trendOf) {
  if (names.length === 0) return [aside('No night has any.')];
  const chart = fitted((width) => trendChart(nights, trendOf(names[select.selectedIndex]), width));
  const { select, element } = picker(label, names, chart.redraw);
  select.value = first;
  return [html('div', { class: 'pickers' }, element), chart.element];
}

/** @param {BatchData} data */
export function trendsTab(data) {
  const { nights, nightCount } = data;
  const keys = causeKeysOf(nights);
  const metrics = [...new Set(nights.flatMap(({ medians }) => medians.map(([name]) => name)))].sort();
  return html(
    'div',
    {},
    nightCount > nights.length && aside(`These are the last ${nights.length} of ${numberText(nightCount)} nights.`),
    section('Failure rate, with its interval', fitted((width) => trendChart(nights, rateTrend(data), width)).element),
    section(
      'Share of levels with each cause',
      ...pickedTrend(nights, { label: 'Cause', names: [COMMONEST, ...keys] }, (key) =>
        causeTrend(nights, key === COMMONEST ? keys : [key]),
      ),
    ),
    section(
      'Median of a metric',
      ...pickedTrend(nights, { label: 'Metric', names: metrics, first: mostMoved(nights) }, (name) =>
        medianTrend(nights, name),
      ),
    ),
  );
}
