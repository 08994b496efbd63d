// Draws the axes of a chart, and maps values to positions in it.
import { svg } from '../../../page/web/dom.js';
import { roundUp } from '../../../page/web/format.js';

const PLOT_MARGIN_PX = { top: 10, right: 14, bottom: 24, left: 12 };
const LETTER_PX = 6.5;

/**
 * From `least` to `most` with a little room, and with about `count` round numbers on it.
 * @param {{ least: number, most: number, isWhole?: boolean, isShare?: boolean }} range
 * @param {number} count
 * @returns {PlotAxis}
 */
export function numberAxis({ least, most, isWhole = false, isShare = false }, count) {
  const room = 0.04 * (most - least) || 0.1 * Math.abs(most) || (isShare ? 0.01 : 1);
  const [low, high] = [isShare ? 0 : least - room, most + room];
  const step = roundUp(Math.max(isWhole ? 1 : 0, (high - low) / count));
  const first = Math.ceil(low / step);
  const values = Array.from({ length: Math.floor(high / step) - first + 1 }, (_, i) => (first + i) * step + 0);
  const labelOf = (/** @type {number} */ value) =>
    value.toLocaleString('en-US', { style: isShare ? 'percent' : 'decimal', maximumFractionDigits: 6 });
  return { low, high, ticks: values.map((value) => ({ value, label: labelOf(value) })) };
}

export class PlotFrame {
  /**
   * @param {Size} size
   * @param {PlotAxis} across
   * @param {PlotAxis} up
   */
  constructor(size, across, up) {
    this.size = size;
    this.across = across;
    this.up = up;
    this.left = PLOT_MARGIN_PX.left + LETTER_PX * Math.max(5, ...up.ticks.map(({ label }) => label.length));
    this.right = size.width - PLOT_MARGIN_PX.right;
    this.top = PLOT_MARGIN_PX.top;
    this.bottom = size.height - PLOT_MARGIN_PX.bottom;
  }

  /** @param {number} value */
  xOf(value) {
    return this.left + ((value - this.across.low) / (this.across.high - this.across.low)) * (this.right - this.left);
  }

  /** @param {number} value */
  yOf(value) {
    return this.bottom - ((value - this.up.low) / (this.up.high - this.up.low)) * (this.bottom - this.top);
  }

  /** @param {PlotAxis['ticks'][number]} tick */
  #tickAcross({ value, label }) {
    const x = this.xOf(value);
    const half = (LETTER_PX * label.length) / 2;
    const middle = Math.min(Math.max(x, half), this.size.width - half);
    return [
      svg('path', { d: `M${x} ${this.top}V${this.bottom + 4}`, class: 'rule' }),
      svg('text', { x: middle, y: this.bottom + 17, 'text-anchor': 'middle' }, label),
    ];
  }

  /**
   * @param {string} label For a screen reader.
   * @param {Element[]} marks
   */
  chart(label, ...marks) {
    return svg(
      'svg',
      { class: 'chart', ...this.size, role: 'img', 'aria-label': label },
      ...this.up.ticks.flatMap((tick) => [
        svg('path', { d: `M${this.left} ${this.yOf(tick.value)}H${this.right}`, class: 'rule' }),
        svg('text', { x: this.left - 6, y: this.yOf(tick.value) + 4, 'text-anchor': 'end' }, tick.label),
      ]),
      ...this.across.ticks.flatMap((tick) => this.#tickAcross(tick)),
      ...marks,
    );
  }
}

/**
 * Calls `point` with the place, within `chart`, of a mouse or a finger.
 * @param {Element} chart
 * @param {(x: number, y: number) => void} point
 */
export function followPointer(chart, point) {
  for (const type of ['pointermove', 'pointerdown']) {
    chart.addEventListener(type, (event) => {
      const { clientX, clientY } = /** @type {PointerEvent} */ (event);
      const box = chart.getBoundingClientRect();
      point(clientX - box.left, clientY - box.top);
    });
  }
}
