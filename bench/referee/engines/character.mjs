// What Jolt and Rapier leave to the game: the body's figures, and its vertical speed.
import { TICK_S } from '../space.mjs';

export const character = { radius: 0.3, height: 1.8, speed: 5, gravity: 9.8 };
export const STEP_M = 0.3;
export const MAX_SLOPE = Math.PI / 4;
const JUMP_M = 1;
// Gravity acts in the first tick too, and the half tick makes up for that.
const JUMP_SPEED = Math.sqrt(2 * character.gravity * JUMP_M) + (character.gravity * TICK_S) / 2;

/** For the next tick. @param {number} rise Its speed in the last. @param {boolean} stands @param {boolean} jump */
export function nextRise(rise, stands, jump) {
  return (stands ? (jump ? JUMP_SPEED : 0) : rise) - character.gravity * TICK_S;
}
