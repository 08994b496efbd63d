// Builds the tab that shows the distribution of every metric.
import { html, svg } from '../../../page/web/dom.js';
import { counted } from '../../../page/web/format.js';
import { aside, tableOf, valueText } from './parts.js';

const HISTOGRAM = { width: 300, height: 64 };
/** So that one level among thousands is seen. */
const LOWEST_BAR_PX = 2;

/**
 * @param {Histogram} histogram
 * @param {number} bin
 */
function binText({ start, step, isWhole, counts }, bin) {
  const low = start + bin * step;
  const high = isWhole ? `to ${valueText(low + step - 1)}` : `to under ${valueText(low + step)}`;
  return `${valueText(low)}${isWhole && step === 1 ? '' : ` ${high}`}: ${counted(counts[bin], 'level')}`;
}

/** @param {BatchMetric} metric */
function histogramFigure({ name, count, min, p05, median, p95, max, histogram }) {
  const { width, height } = HISTOGRAM;
  const { start, step, isWhole, counts } = histogram;
  const usual = `median ${valueText(median)}; 90% from ${valueText(p05)} to ${valueText(p95)}`;
  const reading = aside(usual);
  const slot = width / counts.length;
  const tallest = Math.max(...counts);
  const bars = counts.map((levels, bin) => {
    const tall = levels && Math.max(LOWEST_BAR_PX, (height * levels) / tallest);
    const read = () => (reading.textContent = binText(histogram, bin));
    return svg(
      'g',
      { pointerenter: read },
      svg('rect', { x: bin * slot, width: slot, height, class: 'slot' }),
      svg('rect', { x: bin * slot + 0.5, y: height - tall, width: slot - 1, height: tall, class: 'levels' }),
    );
  });
  const end = start + counts.length * step - (isWhole ? 1 : 0);
  const chart = svg(
    'svg',
    {
      viewBox: `0 0 ${width} ${height}`,
      role: 'img',
      'aria-label': `${name}: from ${valueText(min)} to ${valueText(max)}`,
      // A finger leaves as soon as it has tapped.
      pointerleave: (event) => event.pointerType === 'mouse' && (reading.textContent = usual),
    },
    ...bars,
  );
  return html(
    'figure',
    { class: 'histogram' },
    html('figcaption', {}, html('b', {}, name), ' ', html('span', { class: 'aside' }, counted(count, 'level'))),
    chart,
    html('div', { class: 'ends aside' }, html('span', {}, valueText(start)), html('span', {}, valueText(end))),
    reading,
  );
}

/** @param {BatchMetric[]} metrics */
function metricViews(metrics) {
  if (metrics.length === 0) return [aside('No metric to show.')];
  const varied = metrics.filter(({ min, max }) => min < max);
  const rows = metrics
    .filter(({ min, max }) => min === max)
    .map(({ name, min, count }) => [html('span', { class: 'breakable' }, name), valueText(min), valueText(count)]);
  const constants = [
    html('h2', {}, 'The same in every level that has it'),
    tableOf(['Metric', 'Value', 'Levels'], rows),
  ];
  return [html('div', { class: 'histograms' }, ...varied.map(histogramFigure)), ...(rows.length > 0 ? constants : [])];
}

/** @param {BatchData} data */
export function metricsTab({ metrics }) {
  const views = html('div', {}, ...metricViews(metrics));
  const filter = html('input', { type: 'search', placeholder: 'Filter by name', 'aria-label': 'Filter by name' });
  filter.addEventListener('input', () => {
    const words = filter.value.toLowerCase().split(' ');
    const isWanted = (/** @type {BatchMetric} */ { name }) => words.every((word) => name.toLowerCase().includes(word));
    views.replaceChildren(...metricViews(metrics.filter(isWanted)));
  });
  return html('div', {}, html('div', { class: 'pickers' }, filter), views);
}
