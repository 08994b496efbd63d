// Raises a level from a map by rot-js or dungeoneer. Its floor goes up and down in terraces, and its corridors get
// gates, beams, ramps and gaps, in sizes on both sides of the body's limits.
import dungeoneer from 'dungeoneer';
import * as rot from 'rot-js';
import { Triangle, Vector3 } from 'three';

import { UP } from '../space.mjs';
import { TARGET_LIFT_M } from './floors.mjs';
import { pieceOf } from './read.mjs';
import { writeLevel } from './write.mjs';

/** @import { Random } from '../random.mjs' */
/** @typedef {{x: number, z: number, steps: number, floor: number}} Cell `steps` is from the spawn. */
/** @typedef {Record<'narrow-gate' | 'low-gate' | 'high-ledge' | 'steep-ramp' | 'wide-gap' | 'leeway', number>} Limits */

const SIDE = 17;
const ITEMS = 3;
const WALL_M = 5;
const PIT_M = 3;
const RAMP_RISE_M = 1.6;
const SHARE_TOO_HARD = 0.15;
const NEIGHBOURS = [
  [1, 0],
  [0, 1],
  [-1, 0],
  [0, -1],
];
// Corners are numbered by their bits: 1 for the far x, 2 for the top, 4 for the far z.
const BOX_FACES = ['046', '062', '137', '175', '015', '054', '267', '273', '023', '031', '457', '476'];

/** @param {number} x @param {number} z */
const keyOf = (x, z) => `${x},${z}`;

/** The open cells. @param {string} generator @param {number} seed @returns {number[][]} */
function mapBy(generator, seed) {
  if (generator === 'dungeoneer') {
    const { tiles } = dungeoneer.build({ width: SIDE, height: SIDE, seed });
    return tiles.flat().flatMap(({ x, y, type }) => (type === 'wall' ? [] : [[x, y]]));
  }
  rot.RNG.setSeed(seed);
  // The time limit would make the map depend on the machine.
  /** @type {{roomWidth: [number, number], roomHeight: [number, number], timeLimit: number}} */
  const rooms = { roomWidth: [2, 4], roomHeight: [2, 4], timeLimit: Infinity };
  const maps = {
    digger: () => new rot.Map.Digger(SIDE, SIDE, { ...rooms, corridorLength: [3, 6], dugPercentage: 0.35 }),
    uniform: () => new rot.Map.Uniform(SIDE, SIDE, { ...rooms, roomDugPercentage: 0.15 }),
    maze: () => new rot.Map.EllerMaze(SIDE - 6, SIDE - 6),
  };
  /** @type {number[][]} */
  const open = [];
  maps[/** @type {keyof maps} */ (generator)]().create((x, z, isWall) => isWall || open.push([x, z]));
  return open;
}

/** Those that are joined to the first, nearest first. @param {number[][]} open @param {number[]} first */
function cellsFrom(open, [x, z]) {
  const unseen = new Set(open.map(([x, z]) => keyOf(x, z)));
  /** @type {Cell[]} */
  const cells = [{ x, z, steps: 0, floor: 0 }];
  unseen.delete(keyOf(x, z));
  for (const { x, z, steps } of cells) {
    for (const [dx, dz] of NEIGHBOURS) {
      if (unseen.delete(keyOf(x + dx, z + dz))) cells.push({ x: x + dx, z: z + dz, steps: steps + 1, floor: 0 });
    }
  }
  return cells;
}

class Builder {
  /** @param {Cell[]} cells @param {Limits} limits @param {Random} random */
  constructor(cells, limits, random) {
    this.cells = new Map(cells.map((cell) => [keyOf(cell.x, cell.z), cell]));
    this.limits = limits;
    this.random = random;
    this.size = random.between(2, 2.8);
    this.bearing = random.between(0, 2 * Math.PI);
    /** @type {Map<string, Triangle[]>} */
    this.meshes = new Map();
    /** Those with an obstacle. @type {Set<Cell>} */
    this.taken = new Set();
    /** @type {Set<Cell>} */
    this.floorless = new Set();
    this.terrace(cells);
    this.bottom = Math.min(...cells.map((cell) => cell.floor)) - PIT_M;
    this.top = Math.max(...cells.map((cell) => cell.floor)) + WALL_M;
    for (const cell of cells) if (cell.steps > 1 && random.chance(0.25)) this.addObstacle(cell);
    this.addFloorsAndWalls();
  }

  /**
   * A size that is easy, tight or too hard.
   * @param {keyof Limits} kind @param {number} harder 1 if more is harder, or -1
   */
  sizeOf(kind, harder) {
    const { random } = this;
    const margin = random.between(0.02, random.chance(0.5) ? 0.08 : 0.3);
    if (!random.chance(SHARE_TOO_HARD)) return this.limits[kind] * (1 - harder * margin);
    return this.limits[kind] * (1 + harder * margin) + (kind === 'high-ledge' ? this.limits.leeway : 0);
  }

  /** @param {Cell[]} cells */
  terrace(cells) {
    const { random } = this;
    const rises = [() => random.between(0.05, 0.6), () => this.sizeOf('high-ledge', 1), () => -random.between(0.1, 1)];
    const floors = [0];
    for (const cell of cells) {
      floors[cell.steps] ??= floors[cell.steps - 1] + (random.chance(0.25) ? random.pick(rises)() : 0);
      cell.floor = floors[cell.steps];
    }
  }

  /**
   * From metres along and across the middle of a cell.
   * @param {Cell} cell @param {number[]} local @param {boolean} isAlongZ
   */
  placed(cell, [along, y, across], isAlongZ = false) {
    const [x, z] = isAlongZ ? [-across, along] : [along, across];
    return new Vector3(cell.x * this.size + x, y, cell.z * this.size + z).applyAxisAngle(UP, this.bearing);
  }

  /**
   * @param {string} name @param {Cell} cell @param {boolean} isAlongZ @param {number[]} low @param {number[]} high
   * @param {number} lean How much shorter the top is at each end.
   */
  addBox(name, cell, isAlongZ, low, high, lean = 0) {
    const corners = [...Array(8).keys()].map((bits) => {
      const local = [0, 1, 2].map((axis) => ((bits >> axis) & 1 ? high : low)[axis]);
      if (bits & 2) local[0] += bits & 1 ? -lean : lean;
      return this.placed(cell, local, isAlongZ);
    });
    const faces = BOX_FACES.map((face) => new Triangle(...[...face].map((corner) => corners[Number(corner)])));
    this.meshes.set(name, [...(this.meshes.get(name) ?? []), ...faces]);
  }

  /**
   * The cell and its two neighbours, if they are a free, level corridor.
   * @param {Cell} cell @param {boolean} isAlongZ
   */
  corridorAt(cell, isAlongZ) {
    const [dx, dz] = isAlongZ ? [0, 1] : [1, 0];
    const run = [-1, 0, 1].flatMap((i) => this.cells.get(keyOf(cell.x + i * dx, cell.z + i * dz)) ?? []);
    const isWalled = (/** @type {Cell} */ { x, z }) =>
      [-1, 1].every((side) => !this.cells.has(keyOf(x + side * dz, z + side * dx)));
    const isFree = run.length === 3 && run.every((other) => !this.taken.has(other) && other.floor === cell.floor);
    return isFree && isWalled(cell) ? { run, isLong: run.every(isWalled) } : null;
  }

  /** @param {Cell} cell */
  addObstacle(cell) {
    const isAlongZ = !this.corridorAt(cell, false);
    const corridor = this.corridorAt(cell, isAlongZ);
    if (!corridor) return;
    const { floor } = cell;
    const half = this.size / 2;
    const kind = this.random.pick(corridor.isLong ? ['gap', 'gap', 'ramp'] : ['gate', 'beam']);
    const name = `${kind}_${cell.x}_${cell.z}`;
    const thickness = this.random.between(0.05, 0.5);
    for (const other of corridor.isLong ? corridor.run : [cell]) this.taken.add(other);
    if (kind === 'gate') {
      const width = this.sizeOf('narrow-gate', -1);
      const left = this.random.between(0.05 - half, half - width - 0.05);
      this.addBox(name, cell, isAlongZ, [0, floor, -half], [thickness, this.top, left]);
      this.addBox(name, cell, isAlongZ, [0, floor, left + width], [thickness, this.top, half]);
    } else if (kind === 'beam') {
      this.addBox(name, cell, isAlongZ, [0, floor + this.sizeOf('low-gate', -1), -half], [thickness, this.top, half]);
    } else if (kind === 'ramp') {
      const run = Math.min(RAMP_RISE_M / Math.tan((this.sizeOf('steep-ramp', 1) * Math.PI) / 180), 3 * half - 0.5);
      this.addBox(name, cell, isAlongZ, [-run - 0.4, floor, -half], [run + 0.4, floor + RAMP_RISE_M, half], run);
    } else {
      const edge = Math.min(this.sizeOf('wide-gap', 1) / 2, 3 * half - 0.1);
      this.addBox('floors', cell, isAlongZ, [-3 * half, this.bottom, -half], [-edge, floor, half]);
      this.addBox('floors', cell, isAlongZ, [edge, this.bottom, -half], [3 * half, floor, half]);
      this.addBox(`kill_${name}`, cell, isAlongZ, [-edge, this.bottom, -half], [edge, floor - PIT_M / 2, half]);
      for (const other of corridor.run) this.floorless.add(other);
    }
  }

  addFloorsAndWalls() {
    const half = this.size / 2;
    const walled = new Set();
    for (const cell of this.cells.values()) {
      const low = [-half, this.bottom, -half];
      if (!this.floorless.has(cell)) this.addBox('floors', cell, false, low, [half, cell.floor, half]);
      for (const [dx, dz] of NEIGHBOURS) {
        const wall = { ...cell, x: cell.x + dx, z: cell.z + dz };
        const key = keyOf(wall.x, wall.z);
        if (!this.cells.has(key) && !walled.has(key)) this.addBox('walls', wall, false, low, [half, this.top, half]);
        walled.add(key);
      }
    }
  }
}

/** @param {{generator: string, limits: Limits, path: string}} request @param {Random} random */
export async function raiseLevel({ generator, limits, path }, random) {
  const open = mapBy(generator, random.whole(1, 1e9));
  const cells = cellsFrom(open, random.pick(open));
  const builder = new Builder(cells, limits, random);
  const free = cells.filter((cell) => !builder.taken.has(cell));
  const over = (/** @type {Cell} */ cell) => builder.placed(cell, [0, cell.floor + TARGET_LIFT_M, 0]);
  const markers = new Map([
    ['spawn', over(cells[0])],
    ['goal', over(free[free.length - 1])],
  ]);
  for (let i = 1; i <= ITEMS; i++) markers.set(`item_${i}`, over(random.pick(free.slice(1))));
  const pieces = [...builder.meshes].map(([name, triangles]) => pieceOf(name, triangles));
  await writeLevel(path, pieces, markers);
}
