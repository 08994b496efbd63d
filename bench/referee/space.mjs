// Small helpers for points, with y up.
import { Vector3 } from 'three';

export const TICK_S = 1 / 60;
export const UP = new Vector3(0, 1, 0);

/** @param {number[]} point */
export const vectorOf = (point) => new Vector3().fromArray(point);

/** @param {Vector3} point @param {number} rise */
export const above = (point, rise) => new Vector3(point.x, point.y + rise, point.z);

/** As seen from above. @param {Vector3} from @param {Vector3} to */
export const levelOffset = (from, to) => new Vector3(to.x - from.x, 0, to.z - from.z);

/** @param {Vector3} from @param {Vector3} to */
export const levelDistance = (from, to) => Math.hypot(to.x - from.x, to.z - from.z);

/** @template T @param {T[]} items @param {(item: T) => number} cost @returns {T} */
export const least = (items, cost) => items.reduce((best, item) => (cost(item) < cost(best) ? item : best));

/** Nine numbers for each. @param {import('three').Triangle[]} triangles */
export const cornersOf = (triangles) =>
  Float32Array.from(triangles.flatMap(({ a, b, c }) => [a.x, a.y, a.z, b.x, b.y, b.z, c.x, c.y, c.z]));
