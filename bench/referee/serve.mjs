// Makes and plays levels for referee.py, with the engine that its argument names. Each line in is a request as JSON,
// and each line out is the answer.
import { createInterface } from 'node:readline';

import { stageCorpusLevel } from './levels/corpus.mjs';
import { probesRound } from './levels/floors.mjs';
import { raiseLevel } from './levels/raise.mjs';
import { readLanes, readLevel } from './levels/read.mjs';
import { enlargeLevel } from './levels/write.mjs';
import { attack } from './play/attack.mjs';
import { followRoute } from './play/follow.mjs';
import { playGym } from './play/lanes.mjs';
import { Player } from './play/player.mjs';
import { readRoutes } from './play/routes.mjs';
import { Random } from './random.mjs';

/** @type {import('./types.js').Engine} */
const engine = (await import(`./engines/${process.argv[2]}.mjs`)).default;
/** In the level that was loaded last. @type {Player} */
let player;

/** @type {Record<string, (request: any, random: Random) => unknown>} */
const commands = {
  raise: raiseLevel,
  stage: stageCorpusLevel,
  enlarge: ({ path, scale }) => enlargeLevel(path, scale),
  async load({ path }) {
    player?.controller.free();
    player = new Player(engine, await readLevel(path));
  },
  fit: ({ program, profile }) => engine.fit?.(program, profile),
  gym: async ({ path }) => playGym(player, await readLanes(path)),
  follow: ({ routes, targets }) =>
    readRoutes(routes)
      .filter(({ target }) => targets.includes(target))
      .map((route) => followRoute(player, route, routes)),
  probes: ({ obstacle }, random) => probesRound(player.level.solids, obstacle, random),
  attack: ({ obstacle, routes }, random) => attack(player, obstacle, readRoutes(routes), random),
};

for await (const line of createInterface({ input: process.stdin })) {
  const request = JSON.parse(line);
  console.log(JSON.stringify((await commands[request.command](request, new Random(request.seed))) ?? null));
}
