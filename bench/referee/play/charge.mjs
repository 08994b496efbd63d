// Runs at an obstacle: once to learn where it is stopped, and then with jumps at several times before that.
import { levelDistance, levelOffset } from '../space.mjs';

/** @import { Vector3 } from 'three' */
/** @import { Player } from './player.mjs' */

const LONGEST_TICKS = 300;
const STALLED_TICKS = 12;
const FALLING_TICKS = 8;

/**
 * @typedef {object} Charge
 * @property {Vector3} start
 * @property {Vector3} aim It heads for this until it has passed it,
 * @property {Vector3} finish and then for this.
 * @property {() => boolean} watch Called after each tick. Says whether the body has got past.
 */

/**
 * Runs until it gets past, dies or is held up. `trail` is where it stood until it first fell or was held up.
 * @param {Player} player @param {Charge} charge
 * @param {number} jumps It jumps at once, and again on each landing until it has made so many.
 */
export function run(player, { start, aim, finish, watch }, jumps) {
  player.start(start);
  const onward = levelOffset(start, aim);
  const trail = [player.feet];
  let [hasPassedAim, hasFallen, stalled, airborne, nearest] = [false, false, 0, 0, Infinity];
  for (let tick = 0; tick < LONGEST_TICKS && player.isAlive && stalled < STALLED_TICKS; tick++) {
    const rest = levelOffset(player.feet, aim);
    if (!hasPassedAim && (rest.dot(onward) <= 0 || rest.length() < 0.1)) [hasPassedAim, nearest] = [true, Infinity];
    const heading = hasPassedAim ? finish : aim;
    const jump = jumps > 0 && player.isOnGround;
    if (jump) jumps--;
    player.stepTowards(heading, jump);
    if (player.isAlive && watch()) return { isPast: true, hasFallen, trail };
    const apart = levelDistance(player.feet, heading);
    airborne = player.isOnGround ? 0 : airborne + 1;
    const isInJump = airborne > 0 && player.feet.y > start.y + 0.01 && airborne < 70;
    stalled = apart < nearest - 0.005 || isInJump ? 0 : stalled + 1;
    nearest = Math.min(nearest, apart);
    hasFallen ||= airborne > FALLING_TICKS;
    if (player.isOnGround && !hasFallen && stalled === 0) trail.push(player.feet);
  }
  return { isPast: false, hasFallen, trail };
}

/**
 * Whether a run gets past, or one with a jump.
 * @param {Player} player @param {Charge} charge
 * @param {(isAtEdge: boolean) => number[]} leads How many ticks before the edge or the wall to jump.
 */
export function runAndJump(player, charge, leads) {
  const { isPast, hasFallen, trail } = run(player, charge, 0);
  const takeOffs = new Set(leads(hasFallen).map((lead) => trail[Math.max(0, trail.length - 1 - lead)]));
  // Beyond the aim, the way leads to the finish.
  const aimFrom = (/** @type {Vector3} */ start) =>
    levelOffset(start, charge.aim).dot(levelOffset(charge.start, charge.aim)) > 0 ? charge.aim : charge.finish;
  return isPast || [...takeOffs].some((start) => run(player, { ...charge, start, aim: aimFrom(start) }, 1).isPast);
}
