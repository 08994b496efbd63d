// The rules of a game round an engine's controller: what kills, and what is touched. All play goes through this, so
// after `start` the body gets nothing but a wished velocity and the jump button.
import { Vector3 } from 'three';

import { sees } from '../levels/sight.mjs';
import { above, levelOffset, TICK_S } from '../space.mjs';

/** @import { Engine, Level, Stance } from '../types.js' */

const REACH_M = 0.5;
const STILL = new Vector3();

export class Player {
  /** @param {Engine} engine @param {Level} level */
  constructor(engine, level) {
    this.character = engine.character;
    this.level = level;
    this.controller = engine.load(level);
    this.feet = new Vector3();
    this.isOnGround = false;
    this.isAlive = true;
    /** @type {string[]} */
    this.doors = [];
  }

  /** @param {Vector3} feet */
  start(feet) {
    Object.assign(this, this.controller.start(feet), { isAlive: true });
  }

  /** @param {string[]} names */
  openDoors(names) {
    if (names.join() !== this.doors.join()) this.controller.openDoors((this.doors = names));
  }

  /** @param {Vector3} wish */
  step(wish = STILL, jump = false) {
    const velocity = new Vector3(wish.x, 0, wish.z).clampLength(0, this.character.speed);
    this.note(this.controller.step(velocity, jump));
  }

  /** Takes in where the engine has moved the body. @param {Stance} stance */
  note(stance) {
    Object.assign(this, stance);
    if (this.feet.y < this.level.bounds.min.y - this.character.height || this.isKilled()) this.isAlive = false;
  }

  /** As fast as it can, and no further. @param {Vector3} point */
  stepTowards(point, jump = false) {
    this.step(levelOffset(this.feet, point).divideScalar(TICK_S), jump);
  }

  /** The point of the capsule's axis that is nearest to a height. @param {number} y */
  axisAt(y) {
    const { radius, height } = this.character;
    return above(this.feet, Math.max(radius, Math.min(height - radius, y - this.feet.y)));
  }

  isKilled() {
    const nearest = new Vector3();
    const touches = (/** @type {import('three').Triangle} */ face) => {
      face.closestPointToPoint(this.axisAt(-Infinity), nearest);
      return this.axisAt(nearest.y).distanceTo(nearest) < this.character.radius;
    };
    return this.level.kills.some(
      ({ bounds, triangles }) => bounds.distanceToPoint(this.feet) < this.character.height && triangles.some(touches),
    );
  }

  /** From within reach of the capsule, and in plain sight. @param {Vector3} point */
  touches(point) {
    const axis = this.axisAt(point.y);
    if (!this.isAlive || axis.distanceTo(point) > this.character.radius + REACH_M) return false;
    const solids = this.level.solids.filter(({ name }) => !this.doors.includes(name));
    return sees(solids, axis, point) || sees(solids, this.axisAt(Infinity), point);
  }
}
