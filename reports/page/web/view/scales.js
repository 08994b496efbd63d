// Sorts a measure into a few classes, each with a colour and a line of the legend.
import { COLOURS, RAMP } from '../colours.js';
import { roundUp, shortNumberText } from '../format.js';

/**
 * @param {KeyEntry[]} key By value.
 * @returns {Scale}
 */
export function scaleOfKinds(key) {
  return { key, colourOf: (value) => key[value].colour, textOf: (value) => key[value].label };
}

/**
 * @param {number[]} bounds Rising, and fewer than the ramp has colours.
 * @param {string} unit As it follows a number.
 * @param {{ isDarkLow?: boolean, factor?: number }} options `factor` turns a value into that unit.
 * @returns {Scale}
 */
export function scaleOfAmounts(bounds, unit, { isDarkLow = false, factor = 1 } = {}) {
  const ramp = isDarkLow ? [...RAMP].reverse() : RAMP;
  const texts = bounds.map((bound) => shortNumberText(bound * factor));
  const labels = [
    `under ${texts[0]}${unit}`,
    ...texts.map((text, i) => (texts[i + 1] ? `${text}–${texts[i + 1]}${unit}` : `${text}${unit} or more`)),
  ];
  const key = labels.map((label, i) => ({ colour: ramp[Math.round((i * (ramp.length - 1)) / bounds.length)], label }));
  return {
    key,
    colourOf: (value) => key[bounds.filter((bound) => value >= bound).length].colour,
    textOf: (value) => shortNumberText(value * factor) + unit,
  };
}

/**
 * Paints what breaks a limit in the colour of an error.
 * @param {Scale} scale
 * @param {(value: number) => boolean} isBreach
 * @param {string} label
 * @returns {Scale}
 */
export function withBreach(scale, isBreach, label) {
  return {
    ...scale,
    key: [...scale.key, { colour: COLOURS.error, label }],
    colourOf: (value) => (isBreach(value) ? COLOURS.error : scale.colourOf(value)),
  };
}

/** @param {Column} values */
export function greatestOf(values) {
  return values.reduce((most, value) => Math.max(most, value), 0);
}

/**
 * Round numbers at equal steps, all under `most`. There is at least one.
 * @param {number} most
 * @param {number} leastStep
 */
export function evenBounds(most, leastStep) {
  const step = roundUp(Math.max(leastStep, most / RAMP.length));
  return Array.from({ length: Math.max(1, Math.ceil(most / step) - 1) }, (_, i) => (i + 1) * step);
}

/**
 * For counts, of which a few are far above the rest. Ground with none is not painted.
 * @param {Column} values
 * @param {string} unit
 * @returns {Scale}
 */
export function scaleOfCounts(values, unit) {
  const most = greatestOf(values);
  const bounds = [2];
  while (roundUp(bounds[0] + 1) < most) bounds.unshift(roundUp(bounds[0] + 1));
  const scale = scaleOfAmounts(bounds.slice(0, RAMP.length - 1).reverse(), unit);
  return {
    ...scale,
    key: [{ colour: COLOURS.ground, label: 'none' }, ...scale.key],
    colourOf: (value) => (value > 0 ? scale.colourOf(value) : null),
  };
}
