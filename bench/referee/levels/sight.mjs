// Lines of sight among a level's solids.
import { Box3, Ray, Vector3 } from 'three';

import { above, levelOffset } from '../space.mjs';
import { pieceOf } from './read.mjs';

/** @import { Piece } from '../types.js' */

// A point this near to a face is on it, and not behind it.
const ON_FACE_M = 0.002;
const EYE_M = 1.5;
const BEFORE_FACE_M = 0.15;

/** @param {Piece[]} solids @param {Vector3} eye @param {Vector3} point */
export function sees(solids, eye, point) {
  const ray = new Ray(eye, point.clone().sub(eye).normalize());
  const range = eye.distanceTo(point) - ON_FACE_M;
  const hit = new Vector3();
  return !solids.some(
    ({ bounds, triangles }) =>
      bounds.distanceToPoint(eye) < range &&
      triangles.some(({ a, b, c }) => ray.intersectTriangle(a, b, c, false, hit) && eye.distanceTo(hit) < range),
  );
}

/**
 * Whether no wall parts them. The place may be on an obstacle's face, or under its top.
 * @param {Piece[]} solids @param {Vector3} feet @param {Vector3} place
 */
export function faces(solids, feet, place) {
  const before = levelOffset(place, feet).setLength(BEFORE_FACE_M).add(place);
  return [BEFORE_FACE_M, EYE_M].some((rise) => sees(solids, above(feet, EYE_M), above(before, rise)));
}

/**
 * Only what is over, under or beside a square round a point.
 * @param {Piece[]} solids @param {Vector3} middle @param {number} range
 */
export function solidsNear(solids, middle, range) {
  const near = new Box3().setFromCenterAndSize(middle, new Vector3(2 * range, 1e4, 2 * range));
  const triangles = solids.flatMap((solid) => solid.triangles);
  return [
    pieceOf(
      'near',
      triangles.filter(({ a, b, c }) => near.intersectsBox(new Box3().setFromPoints([a, b, c]))),
    ),
  ];
}
