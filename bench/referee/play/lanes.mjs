// Plays the lanes of the gym, and measures the jump.
import { levelDistance, levelOffset, TICK_S, vectorOf } from '../space.mjs';
import { run, runAndJump } from './charge.mjs';

/** @import { Player } from './player.mjs' */
/** @import { Lane } from '../types.js' */

const WALKED = ['step', 'door', 'headroom', 'slope'];
const JUMPED = ['ledge', 'gap', 'run_up'];
// Starts within one tick's travel, so that some take-off is at the very edge.
const PHASES = 8;

/** @param {Player} player @param {Lane} lane */
function passes(player, lane) {
  const [start, finish] = [lane.start, lane.finish].map(vectorOf);
  const watch = () =>
    player.isOnGround && levelDistance(player.feet, finish) < 0.5 && Math.abs(player.feet.y - finish.y) < 0.25;
  const stride = levelOffset(start, finish).setLength((player.character.speed * TICK_S) / PHASES);
  return [...Array(PHASES).keys()].some((phase) => {
    const charge = { start: start.clone().addScaledVector(stride, phase), aim: finish, finish, watch };
    if (WALKED.includes(lane.kind)) return run(player, charge, 0).isPast;
    return runAndJump(player, charge, (isAtEdge) =>
      isAtEdge ? [0, 1, 2] : [0, 8, 16, 24].map((lead) => lead + phase),
    );
  });
}

/** @param {Player} player @param {import('three').Vector3} start */
function jumpHeight(player, start) {
  player.start(start);
  for (let tick = 0; tick < 30; tick++) player.stepTowards(start);
  const floor = player.feet.y;
  let top = floor;
  for (let tick = 0; tick < 120; tick++) {
    player.stepTowards(start, tick === 0);
    top = Math.max(top, player.feet.y);
  }
  return top - floor;
}

/** The results that `levelproof fit` takes. @param {Player} player @param {Map<string, Lane>} lanes */
export function playGym(player, lanes) {
  const played = [...lanes].filter(([, { kind }]) => [...WALKED, ...JUMPED].includes(kind));
  return {
    lanes: Object.fromEntries(played.map(([name, lane]) => [name, passes(player, lane)])),
    body: { ...player.character, jump_height: jumpHeight(player, vectorOf(played[0][1].start)) },
  };
}
