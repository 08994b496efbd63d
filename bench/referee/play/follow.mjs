// Follows a route as a careful player would. It steers at the next tick's feet, and lets the route wait for it on the
// ground. It lines up before each jump. If it is held up or misses a landing, it tries again in another way.
import { levelDistance, levelOffset, UP } from '../space.mjs';

/** @import { Vector3 } from 'three' */
/** @import { Player } from './player.mjs' */
/** @import { Route } from '../types.js' */

const ON_TRACK_M = 0.15;
const AT_TAKE_OFF_M = 0.01;
// More than a step from the route, the body is on another floor.
const OFF_FLOOR_M = 0.45;
const PATIENCE_TICKS = 20;
const LONGEST_FALL_TICKS = 240;
const LOOK_AHEAD_TICKS = 12;
const LOOK_BACK_TICKS = 400;
const TRIES_AT_A_PLACE = 6;
const PLACE_TICKS = 90;

class Follower {
  /** @param {Player} player @param {Route} route */
  constructor(player, route) {
    this.player = player;
    this.route = route;
    this.ticks = route.ticks;
    const model = player.level.models.find(({ name }) => name === route.target);
    this.targetPoints = [route.position, ...(model?.triangles ?? []).flatMap(({ a, b, c }) => [a, b, c])];
    this.targetRange = Math.max(...this.targetPoints.map((point) => point.distanceTo(route.position))) + 3;
    /** The tick that the body has got to. */
    this.index = 0;
    this.hasArrived = false;
    /** How often it has failed at the present place, and in all. */
    this.tries = 0;
    this.retries = 0;
    this.troubleAt = -Infinity;
  }

  get isPlaying() {
    return this.player.isAlive && !this.hasArrived;
  }

  /** @param {number} index */
  feetAt(index) {
    return this.ticks[Math.max(0, Math.min(index, this.ticks.length - 1))].feet;
  }

  /** @param {Vector3} point */
  move(point, jump = false) {
    const { player, route } = this;
    player.openDoors(route.opens.filter(({ tick }) => tick <= this.index).map(({ door }) => door));
    player.stepTowards(point, jump);
    this.lookForTarget();
  }

  lookForTarget() {
    const { player, route } = this;
    const isNear = player.feet.distanceTo(route.position) < this.targetRange;
    if (isNear && this.targetPoints.some((point) => player.touches(point))) this.hasArrived = true;
  }

  /** Whether it got there before it stopped getting nearer. @param {Vector3} point @param {number} within */
  approach(point, within) {
    let nearest = Infinity;
    for (let waited = 0; this.isPlaying && waited < PATIENCE_TICKS; waited++) {
      const apart = levelDistance(this.player.feet, point);
      if (apart <= within) return true;
      if (apart < nearest - 0.005) [nearest, waited] = [apart, 0];
      this.move(point);
    }
    return false;
  }

  /** @param {Vector3} point */
  land(point) {
    for (let i = 0; i < LONGEST_FALL_TICKS && this.isPlaying && !this.player.isOnGround; i++) this.move(point);
  }

  /** The first tick after this one that is on the ground, or else the last. @param {number} index */
  landingAfter(index) {
    do index++;
    while (index < this.ticks.length - 1 && !this.ticks[index].isOnGround);
    return index;
  }

  /** A little further along the ground than a landing, which may be on the very edge. @param {number} landing */
  footingAt(landing) {
    if (landing === this.ticks.length - 1) return this.route.position;
    let index = landing;
    const goesOn = () => !this.ticks[index].jump && this.ticks[index + 1]?.isOnGround;
    while (index < landing + 3 && goesOn()) index++;
    return this.feetAt(index);
  }

  /** Plays a jump or a fall. A second try leads the route, or lags it. */
  fly() {
    const { player } = this;
    const { feet, jump } = this.ticks[this.index];
    const landing = this.landingAfter(this.index);
    if (jump) {
      this.land(feet);
      this.lineUp(feet);
    }
    const lead = [0, 2, -3, 6, -8, 12, 0][this.tries];
    const first = this.index;
    const footing = this.footingAt(landing);
    for (let i = first + 1; i <= landing && this.isPlaying; i++) {
      const aim = i + lead >= landing ? footing : this.feetAt(Math.max(first, i + lead));
      this.move(aim, jump && i === first + 1);
      this.index = i;
    }
    // Where the route only skims the ground, there is no need to come down.
    if (jump || landing - first > PATIENCE_TICKS) this.land(footing);
    return !jump || this.isOnFloorOf(this.index) || player.feet.y > this.feetAt(landing).y;
  }

  /** Goes to the take-off, but not over an edge that its engine puts a little nearer. @param {Vector3} feet */
  lineUp(feet) {
    const short = [0, 0.02, 0.05, 0.1, 0.2, 0.4, 0][this.tries];
    const back = levelOffset(this.feetAt(this.index + 3), feet).setLength(short);
    this.approach(back.add(feet), AT_TAKE_OFF_M);
    this.land(feet);
  }

  /** @param {number} index */
  isOnFloorOf(index) {
    return Math.abs(this.player.feet.y - this.feetAt(index).y) < OFF_FLOOR_M;
  }

  /** One tick along the ground. */
  walk() {
    const { player } = this;
    const next = this.feetAt(this.index + 1);
    this.move(next);
    if (!this.approach(next, ON_TRACK_M)) return false;
    if (!this.isOnFloorOf(this.index + 1)) this.land(next);
    this.index++;
    return this.isOnFloorOf(this.index) || player.feet.y > next.y;
  }

  /** The route ends at the limit of its own body's reach. */
  finish() {
    this.approach(this.feetAt(this.index), AT_TAKE_OFF_M);
    this.approach(this.route.position, 0);
    return this.hasArrived;
  }

  /** Takes up the route again where it was last on this floor. */
  rejoin() {
    const { player } = this;
    this.land(this.feetAt(this.index));
    let best = { index: this.index, apart: Infinity };
    for (let index = this.index; index >= Math.max(0, this.index - LOOK_BACK_TICKS); index--) {
      const apart = levelDistance(player.feet, this.feetAt(index));
      if (this.ticks[index].isOnGround && this.isOnFloorOf(index) && apart < best.apart) best = { index, apart };
    }
    this.index = best.index;
  }

  /** Goes at what holds it up from one side or the other, and then with a hop. */
  getRound() {
    const { player } = this;
    let ahead = this.index;
    while (ahead < this.index + LOOK_AHEAD_TICKS && !this.ticks[ahead].jump && this.ticks[ahead + 1]?.isOnGround)
      ahead++;
    const aim = ahead === this.ticks.length - 1 ? this.route.position : this.feetAt(ahead);
    const onward = levelOffset(player.feet, aim).setLength(0.3);
    const turn = [0, 2.2, -2.2, Math.PI, 2.2, -2.2][this.tries - 1];
    if (turn !== 0) this.approach(onward.applyAxisAngle(UP, turn).add(player.feet), ON_TRACK_M / 3);
    if (this.tries > 3) {
      this.move(aim, true);
      this.land(aim);
    }
    if (this.approach(aim, ON_TRACK_M)) this.index = ahead;
  }

  begin() {
    this.index = 0;
    this.player.openDoors([]);
    this.player.start(this.feetAt(0));
  }

  /** Leaves the first try to the engine's add-on, and judges it like any other. @param {string} path */
  replay(path) {
    const { player, route } = this;
    if (!player.controller.replay) return;
    this.begin();
    const { isCompleted, stances } = player.controller.replay(path, route.target);
    player.openDoors(route.opens.map(({ door }) => door));
    for (const stance of stances) {
      player.note(stance);
      this.lookForTarget();
    }
    this.index = this.ticks.length - 1;
    if (isCompleted) this.finish();
    if (!this.hasArrived) this.retries++;
  }

  follow() {
    const last = this.ticks.length - 1;
    this.begin();
    this.move(this.feetAt(0));
    while (this.isPlaying) {
      if (this.index > this.troubleAt + PLACE_TICKS) this.tries = 0;
      const isFlight = this.index < last && (this.ticks[this.index].jump || !this.ticks[this.index + 1].isOnGround);
      const from = this.index;
      if ((isFlight ? this.fly() : from < last ? this.walk() : this.finish()) || !this.isPlaying) continue;
      this.troubleAt = Math.max(this.troubleAt, from);
      if (this.tries === TRIES_AT_A_PLACE) break;
      this.tries++;
      this.retries++;
      const isHeldUp = !isFlight && this.ticks[this.index].isOnGround && this.isOnFloorOf(this.index);
      if (isHeldUp) this.getRound();
      else this.rejoin();
    }
  }
}

/** @param {Player} player @param {Route} route @param {string} path Of its routes.json. */
export function followRoute(player, route, path) {
  const follower = new Follower(player, route);
  follower.replay(path);
  if (!follower.hasArrived) follower.follow();
  const { hasArrived, retries, index } = follower;
  const [feet, planned] = [player.feet, follower.feetAt(index)].map((at) => at.toArray().map((x) => x.toFixed(2)));
  return {
    target: route.target,
    is_completed: hasArrived,
    retries,
    remark: `${player.isAlive ? 'ended' : 'died'} at (${feet}), where tick ${index} of ${route.ticks.length} is at (${planned})`,
  };
}
