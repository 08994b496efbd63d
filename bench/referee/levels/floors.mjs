// Finds floor on which to put targets.
import { Box3, Ray, Vector3 } from 'three';

import { above, levelOffset, UP, vectorOf } from '../space.mjs';

/** @import { Piece, Point } from '../types.js' */
/** @import { Random } from '../random.mjs' */

const LEAST_NORMAL_Y = 0.75;
const HEADROOM_M = 2.1;
const PROBES = 14;
export const TARGET_LIFT_M = 0.4;

/** The floors with headroom on the vertical through a point, lowest first. @param {Piece[]} solids @param {Vector3} point */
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
 * Points over the floor round an obstacle: half on the line through it, and half in any direction.
 * @param {Piece[]} solids @param {{position: Point, beyond: Point, extent: number}} obstacle @param {Random} random
 */
export function probesRound(solids, obstacle, random) {
  const position = vectorOf(obstacle.position);
  const onward = levelOffset(position, vectorOf(obstacle.beyond));
  const near = new Box3().setFromCenterAndSize(position, new Vector3(Infinity, 7, Infinity));
  const probes = [];
  for (let i = 0; i < 4 * PROBES && probes.length < PROBES; i++) {
    const turn = i % 2 ? random.between(0, 2 * Math.PI) : (i % 4) * (Math.PI / 2) + random.between(-0.15, 0.15);
    const bearing = Math.atan2(onward.z, onward.x) + turn;
    const away = obstacle.extent + 0.3 + 3.5 * random.between(0, 1) ** 2;
    const point = new Vector3(Math.cos(bearing), 0, Math.sin(bearing)).multiplyScalar(away).add(position);
    probes.push(...floorsAt(solids, point).filter((floor) => near.containsPoint(floor)));
  }
  return probes.map((floor) => above(floor, TARGET_LIFT_M).toArray());
}
