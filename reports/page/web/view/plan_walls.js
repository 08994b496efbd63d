// Finds the walls of a plan by cutting the level a little above the local floor.
import { forEachTriangle, solidsOf } from './points.js';

const WALL_CUT_M = 0.5;
const STEEPEST_FLOOR_NORMAL_Y = 0.7;
/** A longer wall is halved if the floor rises along it, so many times at most. */
const LONGEST_STRAIGHT_CUT_M = 1.5;
const MOST_HALVINGS = 6;

/**
 * @param {Path2D} path
 * @param {import('./storeys.js').Storey} storey
 * @param {Vector[]} corners
 * @param {number} halvings
 */
function cutWall(path, storey, corners, halvings) {
  const floors = corners.map(({ x, z }) => storey.floorAt(x, z));
  const runs = corners.map((from, i) => Math.hypot(from.x - corners[(i + 1) % 3].x, from.z - corners[(i + 1) % 3].z));
  const longest = runs.indexOf(Math.max(...runs));
  const isUneven = Math.max(...floors) - Math.min(...floors) > WALL_CUT_M / 2;
  if (isUneven && runs[longest] > LONGEST_STRAIGHT_CUT_M && halvings < MOST_HALVINGS) {
    const [from, to, apex] = [0, 1, 2].map((i) => corners[(longest + i) % 3]);
    const middle = from.clone().lerp(to, 0.5);
    for (const end of [from, to]) cutWall(path, storey, [end, middle, apex], halvings + 1);
    return;
  }
  const above = corners.map(({ y }, i) => y - floors[i] - WALL_CUT_M);
  const crossings = [0, 1, 2]
    .filter((i) => above[i] > 0 !== above[(i + 1) % 3] > 0)
    .map((i) => corners[i].clone().lerp(corners[(i + 1) % 3], above[i] / (above[i] - above[(i + 1) % 3])));
  if (crossings.length < 2) return;
  path.moveTo(crossings[0].x - storey.corner[0], crossings[0].z - storey.corner[2]);
  path.lineTo(crossings[1].x - storey.corner[0], crossings[1].z - storey.corner[2]);
}

/**
 * In metres from the storey's corner.
 * @param {PageData} data
 * @param {import('./storeys.js').Storey} storey
 */
export function wallsOf(data, storey) {
  const paths = { walls: new Path2D(), doors: new Path2D() };
  const normal = new THREE.Vector3();
  forEachTriangle(solidsOf(data), (triangle, { role }) => {
    if (Math.abs(triangle.getNormal(normal).y) > STEEPEST_FLOOR_NORMAL_Y) return;
    cutWall(role === 'door' ? paths.doors : paths.walls, storey, [triangle.a, triangle.b, triangle.c], 0);
  });
  return paths;
}
