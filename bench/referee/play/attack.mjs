// Attacks an obstacle that the report calls impassable. The first starts are on our routes, and each place where the
// engine's body then stands is a further one. It has got past if it touches a point that the obstacle is said to cut off.
import { Vector3 } from 'three';

import { least, levelDistance, vectorOf } from '../space.mjs';
import { run, runAndJump } from './charge.mjs';

/** @import { Player } from './player.mjs' */
/** @import { Obstacle, Route } from '../types.js' */
/** @import { Random } from '../random.mjs' */

const CHARGES = 16;
const RANGE_M = 6;
const CELL_M = 0.4;
const SCATTERS_M = [0, 0, 0.1, 0.4, 1.5];

/** One place in each small cell near the obstacle. */
class Starts {
  /** @param {Vector3} middle @param {number} range */
  constructor(middle, range) {
    this.middle = middle;
    this.range = range;
    /** @type {Map<string, Vector3>} */
    this.cells = new Map();
  }

  /** @param {Vector3} feet */
  add(feet) {
    if (feet.distanceTo(this.middle) > this.range) return;
    const cell = [feet.x, 2 * feet.y, feet.z].map((x) => Math.round(x / CELL_M)).join();
    if (!this.cells.has(cell)) this.cells.set(cell, feet);
  }

  /** The nearest to a point of so many, chosen at random. @param {Vector3} point @param {number} among @param {Random} random */
  near(point, among, random) {
    const all = [...this.cells.values()];
    const some = among < all.length ? Array.from({ length: among }, () => random.pick(all)) : all;
    return least(some, (feet) => feet.distanceTo(point));
  }
}

/** Null if no route comes near it. @param {Player} player @param {Obstacle} obstacle @param {Route[]} routes @param {Random} random */
export function attack(player, obstacle, routes, random) {
  const middle = vectorOf(obstacle.position);
  const prizes = obstacle.cut_off.map(vectorOf);
  const starts = new Starts(middle, obstacle.extent + RANGE_M);
  for (const { ticks } of routes) for (const { feet, isOnGround } of ticks) if (isOnGround) starts.add(feet);
  if (starts.cells.size === 0) return null;
  player.openDoors([...new Set(routes.flatMap(({ opens }) => opens.map(({ door }) => door)))]);

  const watch = () => {
    if (player.isOnGround) starts.add(player.feet);
    return prizes.some((prize) => player.touches(prize));
  };
  const leads = (/** @type {boolean} */ isAtEdge) =>
    isAtEdge ? [0, random.whole(1, 6)] : [0, random.whole(1, 14), random.whole(15, 32)];

  // A route only comes within reach of its point, so the body first goes onto the ground there.
  const goOnto = (/** @type {Vector3} */ point) => {
    const charge = { start: starts.near(point, Infinity, random), aim: point, finish: point, watch };
    return run(player, charge, 0).isPast || (levelDistance(player.feet, point) > 0.1 && run(player, charge, 1).isPast);
  };
  const charge = (/** @type {number} */ number) => {
    const start = starts.near(middle, random.pick([1, 4, 16, 64]), random);
    const finish = number % 2 ? random.pick(prizes) : least(prizes, (prize) => prize.distanceTo(middle));
    const scatter = random.pick(SCATTERS_M);
    const aim = new Vector3(random.between(-scatter, scatter), 0, random.between(-scatter, scatter)).add(middle);
    const way = { start, aim: number % 4 === 3 ? finish : aim, finish, watch };
    return runAndJump(player, way, leads) || (number % 4 === 0 && run(player, way, 4).isPast);
  };
  const isPast = obstacle.open.map(vectorOf).some(goOnto) || [...Array(CHARGES).keys()].some(charge);
  return { is_past: isPast, remark: `ended at (${player.feet.toArray().map((x) => x.toFixed(2))})` };
}
