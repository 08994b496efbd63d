// Attacks an obstacle that the report calls impassable. The first starts are on our routes, and each place where the
// engine's body then stands is a further one. It has got past if it touches a target that is said to be cut off,
// or stands by such a probe.
import { Vector3 } from 'three';

import { faces, solidsNear } from '../levels/sight.mjs';
import { levelOffset, vectorOf } from '../space.mjs';
import { run, runAndJump } from './charge.mjs';

/** @import { Player } from './player.mjs' */
/** @import { Obstacle, Piece, Route } from '../types.js' */
/** @import { Random } from '../random.mjs' */

const CHARGES = 16;
const RANGE_M = 6;
const CELL_M = 0.4;
const MOST_SIGHT_LINES = 120;
const STRAIGHT_ON_M = 1.5;
const HOPS = 3;
const NEAREST_PRIZES = 3;
const SCATTERS_M = [0, 0, 0.1, 0.4, 1.5];

/** One place in each small cell near the obstacle. */
class Starts {
  /** @param {Piece[]} solids @param {Vector3} middle @param {number} range */
  constructor(solids, middle, range) {
    this.solids = solidsNear(solids, middle, range);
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

  /** The first that sees the point, or else the first of all. @param {Vector3[]} starts @param {Vector3} point */
  firstInSight(starts, point) {
    return starts.slice(0, MOST_SIGHT_LINES).find((feet) => faces(this.solids, feet, point)) ?? starts[0];
  }

  /** @param {Vector3} point */
  nearest(point) {
    const starts = [...this.cells.values()].sort((a, b) => a.distanceTo(point) - b.distanceTo(point));
    return this.firstInSight(starts, point);
  }

  /** One that is not behind a wall, and more often near than far. @param {Random} random */
  any(random) {
    const scatter = random.pick([1, 3, 10]);
    const ranked = [...this.cells.values()]
      .map((feet) => ({ feet, rank: feet.distanceTo(this.middle) + random.between(0, scatter) }))
      .sort((a, b) => a.rank - b.rank);
    return this.firstInSight(
      ranked.map(({ feet }) => feet),
      this.middle,
    );
  }
}

/**
 * Null if no route comes near it.
 * @param {Player} player @param {Obstacle} obstacle @param {Route[]} routes @param {Random} random
 */
export function attack(player, obstacle, routes, random) {
  const middle = vectorOf(obstacle.position);
  const targets = obstacle.targets.map(vectorOf);
  const prizes = [...targets, ...obstacle.cut_off.map(vectorOf)].sort(
    (a, b) => a.distanceTo(middle) - b.distanceTo(middle),
  );
  const starts = new Starts(player.level.solids, middle, obstacle.extent + RANGE_M);
  for (const { ticks } of routes) for (const { feet, isOnGround } of ticks) if (isOnGround) starts.add(feet);
  if (starts.cells.size === 0) return null;
  player.openDoors([...new Set(routes.flatMap(({ opens }) => opens.map(({ door }) => door)))]);

  const watch = () => {
    if (player.isOnGround) starts.add(player.feet);
    return (player.isOnGround ? prizes : targets).some((prize) => player.touches(prize));
  };
  const leads = (/** @type {boolean} */ isAtEdge) =>
    isAtEdge ? [0, random.whole(1, 6)] : [0, random.whole(1, 14), random.whole(15, 32)];

  const goOnto = (/** @type {Vector3} */ point) => {
    const charge = { start: starts.nearest(point), aim: point, finish: point, watch };
    return run(player, charge, 0).isPast || run(player, charge, 1).isPast;
  };
  const charge = (/** @type {number} */ number) => {
    const start = starts.any(random);
    const scatter = random.pick(SCATTERS_M);
    const aim = new Vector3(random.between(-scatter, scatter), 0, random.between(-scatter, scatter)).add(middle);
    const straightOn = levelOffset(start, aim)
      .setLength(obstacle.extent + STRAIGHT_ON_M)
      .add(aim);
    const finish = [prizes[0], straightOn, random.pick(prizes)][number % 3];
    const way = { start, aim: number % 4 === 3 ? finish : aim, finish, watch };
    return runAndJump(player, way, leads) || (number % 4 === 0 && run(player, way, HOPS).isPast);
  };
  // A route only comes within reach of its probe, so the body first goes onto the ground there. In the end it makes for
  // the prizes from wherever it has got to.
  const isPast =
    obstacle.open.map(vectorOf).some(goOnto) ||
    [...Array(CHARGES).keys()].some(charge) ||
    prizes.slice(0, NEAREST_PRIZES).some(goOnto);
  return { is_past: isPast, remark: `ended at (${player.feet.toArray().map((x) => x.toFixed(2))})` };
}
