// Finds floor on which to put targets.
import { Ray, Vector3 } from 'three';

import { above, UP, vectorOf } from '../space.mjs';
import { faces, solidsNear } from './sight.mjs';

/** @import { Piece, Point } from '../types.js' */
/** @import { Random } from '../random.mjs' */

const LEAST_NORMAL_Y = 0.75;
const HEADROOM_M = 2.1;
const PROBES = 14;
const PROBE_TRIES = 400;
const PROBED_M = 3.5;
export const TARGET_LIFT_M = 0.4;

/**
 * The floors with headroom on the vertical through a point, lowest first.
 * @param {Piece[]} solids @param {Vector3} point
 */
export function floorsAt(solids, point) {
  const ray = new Ray(new Vector3(point.x, -1e4, point.z), UP);
  const hit = new Vector3();
  const hits = solids
    .filter(({ bounds }) => ray.intersectsBox(bounds))
    .flatMap(({ triangles }) => triangles)
    .flatMap((face) =>
      ray.intersectTriangle(face.a, face.b, face.c, false, hit) ? [{ y: hit.y, up: face.getNormal(hit).y }] : [],
    )
    .sort((low, high) => low.y - high.y);
  return hits
    .filter((floor) => {
      // Under a face that looks up is the inside of a solid.
      const over = hits.find((other) => other.y > floor.y + 1e-3 || (other.y > floor.y - 1e-3 && other.up < 0));
      return floor.up > LEAST_NORMAL_Y && (!over || (over.up < 0 && over.y - floor.y > HEADROOM_M));
    })
    .map(({ y }) => new Vector3(point.x, y, point.z));
}

/**
 * Points over the floor round an obstacle. Half of them face it, if such floor is found.
 * @param {Piece[]} all @param {{position: Point, extent: number}} obstacle @param {Random} random
 */
export function probesRound(all, obstacle, random) {
  const position = vectorOf(obstacle.position);
  const solids = solidsNear(all, position, obstacle.extent + PROBED_M);
  /** @type {Vector3[][]} */
  const [facing, hidden] = [[], []];
  for (let i = 0; i < PROBE_TRIES && facing.length < PROBES / 2; i++) {
    const away = new Vector3(obstacle.extent + random.between(0.1, PROBED_M), 0, 0);
    const floors = floorsAt(solids, away.applyAxisAngle(UP, random.between(0, 2 * Math.PI)).add(position));
    for (const floor of floors.filter(({ y }) => Math.abs(y - position.y) < PROBED_M))
      (faces(solids, floor, position) ? facing : hidden).push(floor);
  }
  return [...facing, ...hidden].slice(0, PROBES).map((floor) => above(floor, TARGET_LIFT_M).toArray());
}
