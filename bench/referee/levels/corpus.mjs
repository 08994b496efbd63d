// Gives a mesh of another project a spawn and seeded targets.
import { readFileSync } from 'node:fs';
import { Triangle, Vector3 } from 'three';

import { above, vectorOf } from '../space.mjs';
import { floorsAt, TARGET_LIFT_M } from './floors.mjs';
import { pieceOf, readLevel } from './read.mjs';
import { writeLevel } from './write.mjs';

const TARGETS = 5;
const RANGE_M = 25;
const MOST_RISE_M = 6;

/** Polygons are taken to be convex. @param {string} path */
function objTriangles(path) {
  const lines = readFileSync(path, 'utf8')
    .split('\n')
    .map((line) => line.trim().split(/\s+/));
  const vertices = lines.filter(([word]) => word === 'v').map((line) => vectorOf(line.slice(1).map(Number)));
  return lines
    .filter(([word]) => word === 'f')
    .map((line) => line.slice(1).map((corner) => vertices[parseInt(corner) - 1]))
    .flatMap((face) => face.slice(2).map((corner, i) => new Triangle(face[0], face[i + 1], corner)));
}

/**
 * @param {{source: string, scale: number, spawn: number[], path: string}} request The spawn is in the source's units.
 * @param {import('../random.mjs').Random} random
 */
export async function stageCorpusLevel({ source, scale, spawn, path }, random) {
  const triangles = source.endsWith('.obj')
    ? objTriangles(source)
    : (await readLevel(source)).solids.flatMap((solid) => solid.triangles);
  // The spawn becomes the origin, since the engines work in single precision.
  const place = (/** @type {Vector3} */ point) => point.clone().sub(vectorOf(spawn)).multiplyScalar(scale);
  const solids = [
    pieceOf(
      'level',
      triangles.map(({ a, b, c }) => new Triangle(place(a), place(b), place(c))),
    ),
  ];
  const markers = new Map([['spawn', new Vector3(0, 0.1, 0)]]);
  for (let tries = 0; markers.size <= TARGETS && tries < 100 * TARGETS; tries++) {
    const point = new Vector3(random.between(-RANGE_M, RANGE_M), 0, random.between(-RANGE_M, RANGE_M));
    const floors = floorsAt(solids, point).filter(({ y }) => Math.abs(y) < MOST_RISE_M);
    const name = markers.size === 1 ? 'goal' : `item_${markers.size}`;
    if (floors.length > 0) markers.set(name, above(random.pick(floors), TARGET_LIFT_M));
  }
  await writeLevel(path, solids, markers);
}
