// Moves the point of view. The plan uses only its centre and span.
import { boundsOf, vector } from './points.js';

export const OVERVIEW = { yaw: 0.3, pitch: 0.95 };
const PITCH_RANGE = [0.1, 1.55];
const LEAST_SPAN_M = 1;
const MOST_SPAN_M = 1e5;
const TURN_PER_PX = 0.006;
/** Of the picture, so that the labels at the rim have room. */
const FITTED_SHARE = 0.88;
const FITTING_ROUNDS = 4;

/**
 * @param {Outlook} outlook
 * @param {number} right Pixels.
 * @param {number} down
 * @returns {Outlook}
 */
export function turned(outlook, right, down) {
  const pitch = THREE.Math.clamp(outlook.pitch + down * TURN_PER_PX, PITCH_RANGE[0], PITCH_RANGE[1]);
  return { ...outlook, yaw: outlook.yaw - right * TURN_PER_PX, pitch };
}

/**
 * Slides the level so that what is at one pixel comes to lie at another.
 * @param {Outlook} outlook
 * @param {Projection} projection
 * @param {[number, number]} from
 * @param {[number, number]} to
 * @returns {Outlook}
 */
export function panned(outlook, projection, from, to) {
  const [start, end] = [from, to].map(([x, y]) => projection.toLevel(x, y, outlook.centre.y));
  return start && end ? { ...outlook, centre: vector(start).sub(vector(end)).add(outlook.centre) } : outlook;
}

/**
 * @param {Outlook} outlook
 * @param {number} factor
 * @param {Point | null} pivot
 * @returns {Outlook}
 */
export function zoomed(outlook, factor, pivot) {
  const span = THREE.Math.clamp(outlook.span * factor, LEAST_SPAN_M, MOST_SPAN_M);
  return { ...outlook, span, centre: pivot ? vector(pivot).lerp(outlook.centre, span / outlook.span) : outlook.centre };
}

/**
 * Shows all of the points, as large as they fit. Perspective has no formula for that, so it is closed in on.
 * @param {Point[]} points
 * @param {Painter} painter
 * @param {Sight} sight
 * @param {number} leastSpan
 * @returns {Outlook}
 */
export function fitted(points, painter, sight, leastSpan) {
  const { width, height } = sight.size;
  const { center, radius } = boundsOf(points).getBoundingSphere(new THREE.Sphere());
  let outlook = { ...sight.outlook, centre: center, span: Math.max(leastSpan, 2 * radius) };
  for (let round = 0; round < FITTING_ROUNDS; round++) {
    const projection = painter.projection({ ...sight, lens: null, outlook });
    const { min, max } = boundsOf(
      points.map((point) => [...(projection.toPixel(point) ?? [width / 2, height / 2]), 0]),
    );
    outlook = panned(outlook, projection, [(min.x + max.x) / 2, (min.y + max.y) / 2], [width / 2, height / 2]);
    const filled = Math.max((max.x - min.x) / width, (max.y - min.y) / height);
    outlook = { ...outlook, span: Math.max(leastSpan, (outlook.span * filled) / FITTED_SHARE) };
  }
  return outlook;
}

/**
 * A moment of a flight.
 * @param {Outlook} from
 * @param {Outlook} to
 * @param {number} share
 * @returns {Outlook}
 */
export function onTheWay(from, to, share) {
  const eased = THREE.Math.smoothstep(share, 0, 1);
  const turn = THREE.Math.euclideanModulo(to.yaw - from.yaw + Math.PI, 2 * Math.PI) - Math.PI;
  return {
    centre: from.centre.clone().lerp(to.centre, eased),
    span: THREE.Math.lerp(from.span, to.span, eased),
    yaw: from.yaw + turn * eased,
    pitch: THREE.Math.lerp(from.pitch, to.pitch, eased),
  };
}
