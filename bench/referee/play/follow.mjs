// Follows a route as a careful player would. It steers at the next tick's feet, and lets the route wait for it on the
// ground. It lines up before each jump. If it is held up, misses a landing or dies, it tries that place in another way.
import { Vector3 } from 'three';

import { above, least, levelDistance, levelOffset, UP } from '../space.mjs';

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
const FOOTING_TICKS = 3;
const RIM_M = 0.03;
const RUN_UP_TICKS = 6;
const SIDESTEP_M = 0.3;
const HOP_M = 0.8;
// Failures that are this near to each other are at one place.
const PLACE_TICKS = 45;
const MOST_RETRIES = 30;
// For each try at a place. A jump is made so many ticks `early`, and steered so many ticks ahead of the route. A body
// that is held up steps `aside` by that angle. It may `hop` there, or where the route only falls. On a rim or a slope,
// it keeps `inward` by that share of the way to what carries it.
const TRIES = [
  { early: 0, lead: 0, aside: 0, hop: false, inward: 0 },
  { early: 1, lead: 12, aside: 0, hop: false, inward: 0 },
  { early: 0, lead: Infinity, aside: 2.2, hop: false, inward: 0.7 },
  { early: 2, lead: Infinity, aside: 0, hop: true, inward: 0 },
  { early: 0, lead: 4, aside: -2.2, hop: false, inward: 1.5 },
  { early: 1, lead: Infinity, aside: -2.2, hop: false, inward: 0 },
  { early: 4, lead: 4, aside: Math.PI, hop: true, inward: 1 },
  { early: -1, lead: Infinity, aside: 2.2, hop: true, inward: 0 },
  { early: 0, lead: Infinity, aside: 0, hop: false, inward: 0.3 },
  { early: 1, lead: -6, aside: -2.2, hop: true, inward: 0 },
];

/** The level way to what carries it. @param {Player} player @param {Vector3} feet */
function wayToSupport({ level, character: { radius } }, feet) {
  const centre = above(feet, radius);
  const under = level.solids
    .filter(({ bounds }) => bounds.distanceToPoint(centre) < 2 * radius)
    .flatMap(({ triangles }) => triangles.map((face) => face.closestPointToPoint(centre, new Vector3())))
    .filter(({ y }) => y < centre.y - radius / 3);
  return levelOffset(
    feet,
    least([...under, above(centre, -2 * radius)], (point) => point.distanceTo(centre)),
  );
}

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
    /** Where it has failed, and how often. @type {{tick: number, count: number}[]} */
    this.failures = [];
    this.retries = 0;
    /** By tick. @type {Map<number, Vector3>} */
    this.toSupports = new Map();
  }

  get failuresHere() {
    return this.failures.find(({ tick }) => Math.abs(tick - this.index) <= PLACE_TICKS);
  }

  get way() {
    return TRIES[this.failuresHere?.count ?? 0] ?? TRIES[0];
  }

  get isPlaying() {
    return this.player.isAlive && !this.hasArrived;
  }

  /** @param {number} index */
  feetAt(index) {
    const tick = this.ticks[Math.max(0, Math.min(index, this.ticks.length - 1))];
    const { inward } = this.way;
    if (inward === 0 || !tick.isOnGround) return tick.feet;
    const toSupport = this.toSupports.get(index) ?? wayToSupport(this.player, tick.feet);
    this.toSupports.set(index, toSupport);
    return tick.feet.clone().addScaledVector(toSupport, inward);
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

  /** A landing may be on the very rim. This is the first tick soon after it that is on top. @param {number} landing */
  footingAfter(landing) {
    const soon = [landing];
    for (let i = landing; i < landing + LOOK_AHEAD_TICKS && !this.ticks[i].jump && this.ticks[i + 1]?.isOnGround; i++)
      soon.push(i + 1);
    const top = Math.max(...soon.map((index) => this.feetAt(index).y));
    return (
      soon.slice(FOOTING_TICKS).find((index) => this.feetAt(index).y > top - RIM_M) ??
      soon[Math.min(FOOTING_TICKS, soon.length - 1)]
    );
  }

  /** The tick of the jump or the fall that it is time for, or -1. */
  takeOff() {
    const { ticks, index } = this;
    const { early, hop } = this.way;
    const leaves = (/** @type {number} */ i) =>
      ticks[i + 1]?.isOnGround === false && (ticks[i].jump || hop || i === index);
    for (let i = index; i <= index + Math.max(0, early); i++) if (leaves(i)) return i;
    return -1;
  }

  /** Plays a jump or a fall. @param {number} takeOff */
  fly(takeOff) {
    const { early, lead, hop } = this.way;
    const jump = this.ticks[takeOff].jump || hop;
    const landing = this.landingAfter(takeOff);
    const onTop = this.footingAfter(landing);
    const footing = landing === this.ticks.length - 1 ? this.route.position : this.feetAt(onTop);
    if (jump) {
      const from = this.feetAt(early < 0 ? takeOff - early : this.index);
      this.land(from);
      this.approach(from, AT_TAKE_OFF_M);
    }
    for (let i = takeOff + 1; i <= landing && this.isPlaying; i++) {
      this.move(i + lead >= landing ? footing : this.feetAt(Math.max(takeOff, i + lead)), jump && i === takeOff + 1);
      this.index = i;
    }
    // Where the route only skims the ground, there is no need to come down.
    if (jump || landing - takeOff > PATIENCE_TICKS) this.land(footing);
    if (jump && this.approach(footing, ON_TRACK_M)) this.index = onTop;
    return !jump || this.isOnFloorOf(this.index) || this.player.feet.y > this.feetAt(this.index).y;
  }

  /** @param {number} index */
  isOnFloorOf(index) {
    return Math.abs(this.player.feet.y - this.feetAt(index).y) < OFF_FLOOR_M;
  }

  /** One tick along the ground. */
  walk() {
    const next = this.feetAt(this.index + 1);
    this.move(next);
    if (!this.approach(next, ON_TRACK_M)) return false;
    if (!this.isOnFloorOf(this.index + 1)) this.land(next);
    this.index++;
    return this.isOnFloorOf(this.index) || this.player.feet.y > next.y;
  }

  /** The route ends at the limit of its own body's reach. */
  finish() {
    this.approach(this.feetAt(this.index), AT_TAKE_OFF_M);
    this.approach(this.route.position, 0);
    return this.hasArrived;
  }

  /** Takes up the route again where it was last on this floor, or else from the spawn. */
  rejoin() {
    const { player } = this;
    this.land(this.feetAt(this.index));
    const behind = [...this.ticks.keys()]
      .slice(Math.max(0, this.index - LOOK_BACK_TICKS), this.index + 1)
      .filter((index) => this.ticks[index].isOnGround && this.isOnFloorOf(index));
    if (behind.length > 0 && player.isAlive) {
      const nearest = least(behind, (index) => levelDistance(player.feet, this.feetAt(index)));
      // The next take-off may be earlier than the last.
      this.index = behind.find((index) => index >= nearest - RUN_UP_TICKS) ?? nearest;
      if (this.approach(this.feetAt(this.index), ON_TRACK_M) && this.isOnFloorOf(this.index)) return;
    }
    if (!this.hasArrived) this.begin();
  }

  /** Goes at what holds it up from one side, or with a hop. */
  getRound() {
    const { player, ticks } = this;
    const { aside, hop } = this.way;
    let ahead = this.index;
    while (ahead < this.index + LOOK_AHEAD_TICKS && ahead < ticks.length - 1 && !ticks[ahead].jump) ahead++;
    const aim = ahead === ticks.length - 1 ? this.route.position : this.feetAt(ahead);
    const sidestep = levelOffset(player.feet, aim).setLength(SIDESTEP_M).applyAxisAngle(UP, aside);
    if (aside !== 0) this.approach(sidestep.add(player.feet), ON_TRACK_M / 3);
    if (hop) {
      this.move(aim, true);
      this.land(aim);
    }
    if (this.approach(aim, ON_TRACK_M) && this.isOnFloorOf(ahead)) this.index = ahead;
    else this.rejoin();
  }

  begin() {
    this.index = 0;
    this.player.openDoors([]);
    this.player.start(this.feetAt(0));
    this.move(this.feetAt(0));
  }

  /** Leaves the first try to the engine's add-on, and judges it like any other. @param {string} path */
  replay(path) {
    const { player, route } = this;
    if (!player.controller.replay) return;
    this.begin();
    const { isCompleted, hops, stances } = player.controller.replay(path, route.target);
    player.openDoors(route.opens.map(({ door }) => door));
    for (const stance of stances) {
      player.note(stance);
      this.lookForTarget();
    }
    this.index = this.ticks.length - 1;
    if (isCompleted) this.finish();
    this.retries = this.hasArrived ? hops : 1;
  }

  /** Returns whether it may try again. @param {number} tick */
  noteFailure(tick) {
    this.index = tick;
    if (!this.failuresHere) this.failures.push({ tick, count: 0 });
    const here = /** @type {{count: number}} */ (this.failuresHere);
    return ++here.count < TRIES.length && ++this.retries <= MOST_RETRIES;
  }

  follow() {
    const { player } = this;
    this.begin();
    while (!this.hasArrived) {
      const [from, takeOff] = [this.index, this.takeOff()];
      const isAtEnd = from === this.ticks.length - 1;
      const goesOn = takeOff >= 0 ? this.fly(takeOff) : isAtEnd ? this.finish() : this.walk();
      if (this.hasArrived || (goesOn && player.isAlive)) continue;
      if (!this.noteFailure(from)) return;
      // Just under the route, it is at the foot of a step.
      const isHeldUp = player.isAlive && takeOff < 0 && this.feetAt(from).y - player.feet.y < HOP_M;
      if (isHeldUp && this.ticks[from].isOnGround) this.getRound();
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
  const end = `${player.isAlive ? 'ended' : 'died'} at (${feet})`;
  const remark = `${end}, where tick ${index} of ${route.ticks.length} is at (${planned})`;
  return { target: route.target, is_completed: hasArrived, retries, remark };
}
