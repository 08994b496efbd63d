// Godot 4's CharacterBody3D with the template basic_movement.gd, in a process that godot/serve.gd runs. The add-on's
// gamepad presses its input actions.
import { execFileSync, spawn } from 'node:child_process';
import {
  closeSync,
  cpSync,
  mkdtempSync,
  openSync,
  readFileSync,
  readSync,
  rmSync,
  writeFileSync,
  writeSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

import { cornersOf, vectorOf } from '../space.mjs';

/** @import { Controller, Level } from '../types.js' */

const character = { radius: 0.5, height: 2, speed: 5, gravity: 9.8 };
/** @param {string} path */
const beside = (path) => fileURLToPath(new URL(path, import.meta.url));
const godot = execFileSync(beside('../../../tools/get-godot'), { encoding: 'utf8' }).trim();
const project = mkdtempSync(join(tmpdir(), 'levelproof-referee-'));
const HEADLESS = ['--headless', '--no-header', '--fixed-fps', '60', '--path', project, '--script'];

/** The editor's own template, which is a text in its program. */
function templateScript() {
  const program = readFileSync(godot);
  const middle = program.indexOf('const JUMP_VELOCITY = 4.5');
  if (middle < 0) throw new Error(`${godot} has no basic_movement.gd. Set LEVELPROOF_GODOT to the editor's program.`);
  const text = program.toString('utf8', program.lastIndexOf('extends _BASE_', middle), program.indexOf(0, middle));
  return text.replace('_BASE_', 'CharacterBody3D').replaceAll('_TS_', '\t');
}

/** Named pipes, since Node cannot wait on those of a child. */
function startGodot() {
  cpSync(beside('godot'), project, { recursive: true });
  cpSync(beside('../../../integrations/godot/addons'), join(project, 'addons'), { recursive: true });
  writeFileSync(join(project, 'player.gd'), templateScript());
  const [input, output] = ['in', 'out'].map((name) => join(project, name));
  execFileSync('mkfifo', [input, output]);
  const [requests, written] = [input, output].map((pipe) => openSync(pipe, 'r+'));
  const [read, answers] = [input, output].map((pipe) => openSync(pipe, 'r'));
  spawn(godot, [...HEADLESS, 'serve.gd'], { stdio: [read, written, 'inherit'] }).unref();
  [read, written].forEach((end) => closeSync(end));
  return { requests, answers };
}

const pipes = startGodot();
const buffer = Buffer.alloc(1 << 16);
process.on('exit', () => {
  closeSync(pipes.requests);
  // This waits for Godot to end.
  readFileSync(pipes.answers);
  rmSync(project, { recursive: true });
});

/** @param {unknown[]} request */
function ask(...request) {
  writeSync(pipes.requests, `${JSON.stringify(request)}\n`);
  let answer = '';
  while (!answer.endsWith('\n')) {
    const length = readSync(pipes.answers, buffer);
    if (length === 0) throw new Error(`Godot ended at ${request[0]}: ${answer}`);
    answer += buffer.toString('utf8', 0, length);
  }
  return JSON.parse(answer);
}

/** @param {number[]} answer */
const stanceOf = (answer) => ({ feet: vectorOf(answer), isOnGround: Boolean(answer[3]) });

/** @param {Level} level @returns {Controller} */
function load({ solids }) {
  const corners = join(project, 'corners');
  writeFileSync(corners, cornersOf(solids.flatMap(({ triangles }) => triangles)));
  ask(
    'load',
    corners,
    solids.map(({ name, triangles }) => [name, 3 * triangles.length]),
  );
  return {
    start: (feet) => stanceOf(ask('start', feet.toArray())),
    step(wish, jump) {
      // The template runs at full speed or stands.
      const { x, z } = wish.length() > character.speed / 2 ? wish : { x: 0, z: 0 };
      return stanceOf(ask('step', x, z, jump));
    },
    openDoors: (names) => ask('doors', names),
    replay(path, target) {
      const { completed, hops, stances } = ask('replay', path, target);
      return { isCompleted: completed, hops, stances: stances.map(stanceOf) };
    },
    free() {},
  };
}

/** @param {string} program @param {string} profile */
function fit(program, profile) {
  const options = ['--player=res://player.tscn', `--program=${program}`, `--out=${profile}`];
  return execFileSync(godot, [...HEADLESS, 'addons/levelproof/gym.gd', ...options], { encoding: 'utf8' });
}

export default { character, load, fit };
