// The page of `evolve`, used as a designer uses it.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import readline from 'node:readline';
import { after, test } from 'node:test';

import { launch, PHONE, PROGRAM, runProgram, screenshot, temporaryFolder, withPage } from './harness.mjs';

const WITH_BOTS = ['--set', 'city.size=150', '--set', 'balance.matches=4', '--set', 'balance.points=100'];
const NO_BOTS = ['--without', 'player'];

const browser = await launch({ webgl: false });
after(() => browser.close());

// Awaits `use(page, server)`. `server.restart()` kills the program, and starts it again with the folder alone.
async function withEvolve(words, use, options = {}) {
  const folder = temporaryFolder();
  let child;
  const start = async (more) => {
    child = spawn(PROGRAM, ['evolve', '--json', ...more], { cwd: folder, stdio: ['ignore', 'pipe', 'inherit'] });
    for await (const line of readline.createInterface(child.stdout)) return JSON.parse(line).url;
    throw new Error('evolve did not start');
  };
  const url = await start(words);
  const restart = async () => {
    child.kill('SIGKILL');
    await once(child, 'exit');
    await start(['--port', new URL(url).port]);
  };
  try {
    const allow = (wanted) => wanted.startsWith(url);
    await withPage(browser, url, (page) => use(page, { folder, restart }), { allow, ...options });
  } finally {
    child.kill('SIGKILL');
  }
}

const press = (page, name) => page.getByRole('button', { name, exact: true }).click();
const cardsOf = (page) => page.locator('article dl').allTextContents();
const storedOf = (folder, name) => JSON.parse(fs.readFileSync(path.join(folder, 'cities', name), 'utf8'));

async function showing(page, heading) {
  await page.getByRole('heading', { name: heading, exact: true }).waitFor();
  await page.locator('main[aria-busy="false"]').waitFor();
  await page.evaluate(() => Promise.all([...document.images].map((image) => image.decode())));
}

async function breed(page, picks, generation) {
  for (const number of picks) await press(page, `Pick map ${number}`);
  await press(page, 'Breed');
  await showing(page, `Generation ${generation}`);
}

test('nine maps fit a laptop, with their figures, and two are bred', () =>
  withEvolve(WITH_BOTS, async (page, { folder }) => {
    await showing(page, 'Generation 1');
    assert.equal(await page.locator('article img').count(), 9);
    assert.ok(await page.evaluate(() => document.documentElement.scrollHeight <= innerHeight));
    const first = await cardsOf(page);
    storedOf(folder, 'generation-001.json').maps.forEach(({ figures }, index) =>
      assert.ok(first[index].startsWith(`Playability${Math.round(figures.playability)}%`), first[index]),
    );

    await press(page, 'Pick map 1');
    assert.ok(await page.getByRole('button', { name: 'Breed' }).isDisabled());
    await breed(page, [8, 3], 2);
    assert.deepEqual((await cardsOf(page)).slice(0, 2), [first[7], first[2]]);
    await press(page, 'Pick map 4');
    await screenshot(page, 'evolve-laptop');

    await page.getByRole('button', { name: 'Details' }).nth(8).click();
    await page.getByRole('dialog').getByText('Sightline').waitFor();
    await showing(page, 'Generation 2, map 9');
    await screenshot(page, 'evolve-details');
  }));

test('it undoes, survives a restart, and exports an earlier map', () =>
  withEvolve(NO_BOTS, async (page, server) => {
    await showing(page, 'Generation 1');
    await breed(page, [1, 2], 2);
    const second = await cardsOf(page);
    for (const key of '45b') await page.keyboard.press(key);
    await showing(page, 'Generation 3');
    await server.restart();
    await press(page, 'Undo');
    await showing(page, 'Generation 2');
    await page.reload();
    await showing(page, 'Generation 2');
    assert.deepEqual(await cardsOf(page), second);

    await press(page, 'Earlier generation');
    await showing(page, 'Generation 1 of 2');
    assert.equal(await page.getByRole('status').textContent(), 'You picked 1 and 2.');
    const [download] = await Promise.all([page.waitForEvent('download'), page.getByRole('link').nth(4).click()]);
    assert.equal(download.suggestedFilename(), 'city-1-5.glb');
    await download.saveAs(path.join(server.folder, 'map.glb'));
    const { genome } = storedOf(server.folder, 'generation-001.json').maps[4];
    runProgram(
      server.folder,
      'generate',
      'city',
      '--set',
      'size=200',
      '--set',
      `genome=${genome}`,
      '--out',
      'same.glb',
    );
    assert.ok(
      fs
        .readFileSync(path.join(server.folder, 'map.glb'))
        .equals(fs.readFileSync(path.join(server.folder, 'same.glb'))),
    );
  }));

test('a double click undoes one generation, and Redo brings it back', () =>
  withEvolve(NO_BOTS, async (page, { folder }) => {
    await showing(page, 'Generation 1');
    await breed(page, [1, 2], 2);
    await breed(page, [3, 4], 3);
    const third = await cardsOf(page);
    // The server answers between the two clicks.
    await press(page, 'Undo');
    await showing(page, 'Generation 2');
    await page.mouse.down({ clickCount: 2 });
    await page.mouse.up({ clickCount: 2 });
    await showing(page, 'Generation 2');
    assert.equal(storedOf(folder, 'evolution.json').generations, 2);
    await screenshot(page, 'evolve-undone');
    await press(page, 'Redo');
    await showing(page, 'Generation 3');
    assert.deepEqual(await cardsOf(page), third);
  }));

test('Export in a stale tab saves no other map, and says why', () =>
  withEvolve(NO_BOTS, async (page) => {
    await showing(page, 'Generation 1');
    await breed(page, [1, 2], 2);
    const other = await page.context().newPage();
    await other.goto(page.url());
    await press(other, 'Undo');
    await showing(other, 'Generation 1');
    await breed(other, [3, 4], 2);

    const downloads = [];
    page.on('download', (download) => downloads.push(download));
    await page.getByRole('link').nth(4).click();
    await page.getByRole('alert').getByText('not exported').waitFor();
    await showing(page, 'Generation 2');
    assert.deepEqual([downloads, await cardsOf(page)], [[], await cardsOf(other)]);
    await screenshot(page, 'evolve-stale');
  }));

test('the taste agent learns a liking for industry, and picks by it', () =>
  withEvolve(
    NO_BOTS,
    async (page, { folder }) => {
      const shares = async () => (await cardsOf(page)).map((text) => Number(/Industry(\d+)%/.exec(text)[1]));
      await showing(page, 'Generation 1');
      assert.ok(await page.getByRole('button', { name: 'Let it pick' }).isDisabled());
      for (const generation of [2, 3, 4]) {
        const ranked = (await shares()).map((share, index) => [share, index + 1]).sort((a, b) => b[0] - a[0]);
        await breed(page, [ranked[0][1], ranked[1][1]], generation);
      }
      assert.match(await page.locator('#rules li').first().textContent(), /industry/);
      const before = Math.max(...(await shares()));
      await page.getByLabel('generations', { exact: false }).last().selectOption('5');
      await press(page, 'Let it pick');
      await showing(page, 'Generation 9');
      assert.equal(storedOf(folder, 'generation-009.json').parents.by, 'taste');
      assert.ok(Math.max(...(await shares())) > before);
      await screenshot(page, 'evolve-taste');
    },
    { colorScheme: 'dark' },
  ));

test('it fits a phone, and a seed stays text', () =>
  withEvolve(
    [...NO_BOTS, '--seed', '<b>x</b>'],
    async (page) => {
      await showing(page, 'Generation 1');
      assert.equal(await page.locator('#about').textContent(), '200 m cities, seed <b>x</b>');
      assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
      await breed(page, [9, 1], 2);
      await screenshot(page, 'evolve-phone');
    },
    { viewport: PHONE },
  ));
