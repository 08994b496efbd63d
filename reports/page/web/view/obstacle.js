// Shows what stops a body, at its measured size. A cause has a place and a size but no direction, so the ruler is laid
// between the surfaces that are that far apart. If there are none, only the words are shown.
import { COLOURS } from '../colours.js';
import { metresText, numberText } from '../format.js';
import { between, moved, pointOf, trianglesNear, vector } from './points.js';

/** Above the floor. An opening is narrowest somewhere along the body. */
const PROBE_HEIGHTS_M = [0, 0.3, 0.6, 0.9, 1.2, 1.5];
const ACROSS_TOLERANCE_M = 0.06;
/** A drop is placed at its take-off, which is this far from the cliff at most. */
const UPRIGHT_TOLERANCE_M = 0.6;

/** @typedef {import('three').Triangle} Triangle */

/**
 * The size and the body's limit, in words. Null if the cause has no size.
 * @param {Cause} cause
 */
export function sizesOf({ kind, measured, needed }) {
  if (kind === 'locked' || kind === 'sealed' || measured === null || needed === null) return null;
  const textOf = kind === 'too-steep' ? (/** @type {number} */ angle) => `${numberText(angle, 1)}°` : metresText;
  const [noun, verb, change] = {
    'too-narrow': ['Width', 'needs', 'Make it wider than'],
    'too-low': ['Headroom', 'needs', 'Make it higher than'],
    'too-high': ['Height', 'manages', 'Make it lower than'],
    'too-steep': ['Slope', 'manages', 'Make it flatter than'],
    'too-far': ['Gap', 'manages', 'Make it shorter than'],
  }[kind];
  return { noun, verb, change, measured, needed, measuredText: textOf(measured), neededText: textOf(needed) };
}

/**
 * Of the candidates, the one whose ends are nearest to surfaces.
 * @param {Point[][]} rulers
 * @param {Triangle[]} triangles
 * @param {number} tolerance
 */
function bestFit(rulers, triangles, tolerance) {
  const nearest = new THREE.Vector3();
  const gapAt = (/** @type {Vector} */ end) =>
    triangles.reduce((gap, one) => Math.min(gap, one.closestPointToPoint(end, nearest).distanceTo(end) || 0), Infinity);
  const misfits = rulers.map((ends) => Math.max(...ends.map(vector).map(gapAt)));
  const least = misfits.reduce((a, b) => Math.min(a, b), Infinity);
  return least < tolerance ? rulers[misfits.findIndex((misfit) => misfit < least + 1e-3)] : null;
}

/**
 * @param {Point} position
 * @param {number} size
 * @param {Triangle[]} triangles
 */
function rulersAcross(position, size, triangles) {
  return PROBE_HEIGHTS_M.flatMap((height) => {
    const middle = moved(position, [0, 1, 0], height);
    return triangles
      .map((triangle) => triangle.closestPointToPoint(vector(middle), new THREE.Vector3()).sub(vector(middle)))
      .filter((way) => Math.abs(Math.hypot(way.x, way.z) - size / 2) < ACROSS_TOLERANCE_M && Math.abs(way.y) < size / 2)
      .map((way) => [-0.5, 0.5].map((share) => moved(middle, pointOf(way.clone().setY(0).normalize()), share * size)));
  });
}

/**
 * A slope is drawn with a level line, as an angle.
 * @param {Point} position
 * @param {number} degrees
 * @param {Triangle[]} triangles
 */
function angleAt(position, degrees, triangles) {
  const at = vector(position);
  const face = triangles.find((triangle) => {
    const slope = THREE.Math.radToDeg(Math.acos(Math.abs(triangle.getNormal(new THREE.Vector3()).y)));
    return (
      Math.abs(slope - degrees) < 0.5 && triangle.closestPointToPoint(at, new THREE.Vector3()).distanceTo(at) < 0.05
    );
  });
  if (!face) return null;
  const uphill = vector([0, 1, 0]).projectOnPlane(face.getNormal(new THREE.Vector3())).normalize();
  return [moved(position, pointOf(uphill), 1), position, moved(position, pointOf(uphill.setY(0).normalize()), 1)];
}

/**
 * @param {PageData} data
 * @param {Cause} cause
 * @param {number} size
 */
function rulerOf(data, { kind, position }, size) {
  const triangles = trianglesNear(data, position, kind === 'too-steep' ? 1 : size + UPRIGHT_TOLERANCE_M + 1);
  if (kind === 'too-steep') return angleAt(position, size, triangles);
  if (kind === 'too-narrow' || kind === 'too-far')
    return bestFit(rulersAcross(position, size, triangles), triangles, ACROSS_TOLERANCE_M);
  const upright = [0, -1, -0.5].map((start) =>
    [start, start + 1].map((share) => moved(position, [0, 1, 0], share * size)),
  );
  return bestFit(upright, triangles, UPRIGHT_TOLERANCE_M);
}

/**
 * @param {PageData} data
 * @param {Cause} cause
 * @returns {Marks & { ruler: Point[] | null }}
 */
export function obstacleMarks(data, cause) {
  const sizes = sizesOf(cause);
  const ruler = sizes && rulerOf(data, cause, sizes.measured);
  const label = sizes ? `${sizes.noun} ${sizes.measuredText}, ${sizes.verb} ${sizes.neededText}` : cause.kind;
  if (!ruler)
    return {
      pins: [{ at: cause.position, shape: 'circle', colour: COLOURS.error, label, isFocus: true }],
      lines: [],
      ruler,
    };
  const isAngle = cause.kind === 'too-steep';
  const isUpright = ruler[0][1] !== ruler[1][1];
  return {
    pins: [
      {
        at: isAngle ? ruler[0] : between(ruler[0], ruler[1], isUpright ? 1 : 0.5),
        colour: COLOURS.error,
        label,
        isFocus: true,
      },
    ],
    lines: [{ points: ruler, colour: COLOURS.error, width: 3, hasTicks: !isAngle, isFocus: true }],
    ruler,
  };
}
