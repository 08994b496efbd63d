// Makes the marks for the level's findings, targets and route.
import { COLOURS } from '../colours.js';
import { linkTo, placeOf } from '../data.js';
import { pointsIn } from './points.js';

/**
 * Earlier marks lie on top. Of the named pins at one spot, only the first is kept.
 * @param {(Marks | undefined | null | false)[]} all
 * @returns {Marks}
 */
export function joined(...all) {
  const some = all.filter((marks) => !!marks);
  const taken = new Set();
  const isFirst = (/** @type {Pin} */ pin) => !pin.shape || !pin.label || taken.size < taken.add(String(pin.at)).size;
  return {
    pins: some.flatMap((marks) => marks.pins).filter(isFirst),
    lines: some.reverse().flatMap((marks) => marks.lines),
  };
}

/**
 * @param {Finding['severity']} severity
 * @returns {KeyEntry & { shape: Shape }}
 */
export function styleOfSeverity(severity) {
  return { colour: COLOURS[severity], shape: severity === 'error' ? 'circle' : 'diamond', label: severity };
}

/**
 * Those to mend first carry their numbers.
 * @param {PageData} data
 * @param {Finding[]} findings
 * @returns {Marks}
 */
export function findingMarks(data, findings) {
  const firsts = data.priorities.map((priority) => data.findings[priority.finding]);
  const pins = findings.map((finding) => ({
    ...styleOfSeverity(finding.severity),
    at: placeOf(finding),
    label: undefined,
    href: linkTo(finding),
    badge: firsts.includes(finding) ? String(firsts.indexOf(finding) + 1) : undefined,
  }));
  return { pins: [...pins.filter((pin) => pin.badge), ...pins.filter((pin) => !pin.badge)], lines: [] };
}

/**
 * @param {Target} target
 * @returns {KeyEntry & { shape: Shape }}
 */
function styleOfTarget({ kind, reachable }) {
  if (reachable === false) return { colour: COLOURS.ink, shape: 'cross', label: 'target not reached' };
  if (kind === 'spawn') return { colour: COLOURS.spawn, shape: 'triangle', label: 'spawn' };
  return {
    colour: reachable ? COLOURS.route : COLOURS.faint,
    shape: 'square',
    label: reachable ? 'target' : 'undecided',
  };
}

/**
 * Creatures' spawns and the rooms that are reached would bury the rest.
 * @param {PageData} data
 * @returns {Marks & { key: KeyEntry[] }}
 */
export function targetMarks(data) {
  const targets = data.targets.filter(({ kind, body }) => kind !== 'room' && (kind !== 'spawn' || body === 'player'));
  if (data.guessedSpawn && !targets.some(({ kind }) => kind === 'spawn'))
    targets.push({
      name: 'guessed spawn',
      kind: 'spawn',
      body: 'player',
      position: data.guessedSpawn,
      reachable: true,
    });
  targets.sort((a, b) => Number(a.kind === 'item') - Number(b.kind === 'item'));
  const pins = targets.map((target) => ({ ...styleOfTarget(target), at: target.position, label: target.name }));
  return {
    pins,
    lines: [],
    key: [...new Map(targets.map(styleOfTarget).map((style) => [style.label, style])).values()],
  };
}

/**
 * @param {Column[]} legs
 * @param {number} width
 * @returns {Marks}
 */
export function routeMarks(legs, width = 2) {
  return { pins: [], lines: legs.map((leg) => ({ points: pointsIn(leg), colour: COLOURS.route, width })) };
}
