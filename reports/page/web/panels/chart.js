// Charts a measure along the route against its budget.
import { COLOURS } from '../colours.js';
import { svg } from '../dom.js';
import { numberText, roundUp, shortNumberText } from '../format.js';
import { greatestOf } from '../view/scales.js';

const CHART = { width: 420, height: 140, left: 44, right: 400, top: 16, bottom: 118 };
/** A budget further above the route than this would flatten its curve, so it is only named. */
const FURTHEST_BUDGET = 8;
const LONGEST_IN_SECONDS = 300;

/**
 * @param {number} most
 * @param {number} count About so many.
 */
function ticksTo(most, count) {
  const step = roundUp(Math.max(1, most / count));
  return Array.from({ length: Math.floor(most / step) + 1 }, (_, i) => i * step);
}

/**
 * @param {{ times: Column, values: Column, limit: number | null, noun: string }} series
 * @param {(sample: number, isChosen: boolean) => void} point Called for the sample under the pointer.
 */
export function routeChart({ times, values, limit, noun }, point) {
  const { left, right, top, bottom } = CHART;
  const peak = greatestOf(values);
  const isLimitShown = limit !== null && limit <= FURTHEST_BUDGET * peak;
  const most = 1.1 * Math.max(1, peak, isLimitShown ? limit : 0);
  const duration = greatestOf(times) || 1;
  const [unit, unitLength] = duration > LONGEST_IN_SECONDS ? ['min', 60] : ['s', 1];
  const xOf = (/** @type {number} */ time) => left + (time / duration) * (right - left);
  const yOf = (/** @type {number} */ value) => bottom - (value / most) * (bottom - top);
  const curveOf = (/** @type {number} */ floor) =>
    Array.from(values, (value, i) => `${xOf(times[i]).toFixed(1)} ${yOf(Math.max(floor, value)).toFixed(1)}`).join(' ');
  /** @type {(floor: number, fill: string) => Element} */
  const areaOver = (floor, fill) =>
    svg('path', { d: `M${xOf(times[0])} ${yOf(floor)} ${curveOf(floor)}V${yOf(floor)}Z`, fill });
  const cursor = svg('path', { stroke: COLOURS.ink });
  const reading = svg('text', { x: left, y: 10, class: 'reading' });
  const pointAtEvent = (/** @type {PointerEvent} */ event) => {
    const box = chart.getBoundingClientRect();
    const x = ((event.clientX - box.left) / box.width) * CHART.width;
    const sample = times.reduce(
      (best, time, i) => (Math.abs(xOf(time) - x) < Math.abs(xOf(times[best]) - x) ? i : best),
      0,
    );
    cursor.setAttribute('d', `M${xOf(times[sample])} ${top}V${bottom}`);
    reading.textContent = `${numberText(values[sample])} ${noun} after ${numberText(times[sample], 1)} s`;
    point(sample, event.type === 'click');
  };
  const label = `${noun} along the route: at most ${numberText(peak)}`;
  const chart = svg(
    'svg',
    {
      class: 'chart',
      viewBox: `0 0 ${CHART.width} ${CHART.height}`,
      role: 'img',
      'aria-label': label,
      pointermove: pointAtEvent,
      click: pointAtEvent,
    },
    ...ticksTo(most, 4).flatMap((value) => [
      svg('path', { d: `M${left} ${yOf(value)}H${right}`, class: 'rule' }),
      svg('text', { x: left - 5, y: yOf(value) + 4, 'text-anchor': 'end' }, shortNumberText(value)),
    ]),
    ...ticksTo(duration / unitLength, 6).map((time) =>
      svg('text', { x: xOf(time * unitLength), y: bottom + 16, 'text-anchor': 'middle' }, `${time} ${unit}`),
    ),
    areaOver(0, `${COLOURS.reached}99`),
    isLimitShown && areaOver(limit, COLOURS.error),
    svg('path', { d: `M${curveOf(0)}`, fill: 'none', stroke: COLOURS.route }),
    isLimitShown && svg('path', { d: `M${left} ${yOf(limit)}H${right}`, class: 'budget' }),
    limit !== null &&
      svg(
        'text',
        { x: right, y: 10, 'text-anchor': 'end', class: 'budget' },
        isLimitShown ? `- - budget ${numberText(limit)}` : `budget ${numberText(limit)} ↑`,
      ),
    cursor,
    reading,
  );
  return chart;
}
