// Reads routes.json.
import { readFileSync } from 'node:fs';

import { vectorOf } from '../space.mjs';

/** @import { Route } from '../types.js' */

/** @param {string} path @returns {Route[]} */
export function readRoutes(path) {
  /** @type {Route[]} */
  const routes = [];
  for (const { target, position, opens, begins_as: shared, ticks } of JSON.parse(readFileSync(path, 'utf8')).routes) {
    const own = ticks.map((/** @type {{feet: number[], buttons: string[], on_ground: boolean}} */ tick) => ({
      feet: vectorOf(tick.feet),
      jump: tick.buttons.includes('jump'),
      isOnGround: tick.on_ground,
    }));
    const first = shared ? routes[shared.route].ticks.slice(0, shared.ticks) : [];
    routes.push({ target, position: vectorOf(position), opens, ticks: [...first, ...own] });
  }
  return routes;
}
