// The report of a real game's level, which declares no rooms and has no markers of its own.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { after, test } from 'node:test';

import { SHARED, launch, screenshot, skipWithoutShared } from './harness.mjs';
import {
  checked,
  openTab,
  playBack,
  switchLayers,
  tourOnPhone,
  visitFirstFinding,
  withReport,
} from './report_page.mjs';

skipWithoutShared();
const folder = path.join(SHARED, 'corpus/gltf-levels/dive');
const places = JSON.parse(fs.readFileSync(path.join(folder, 'level.json'), 'utf8'));
const report = checked([
  path.join(folder, 'level.glb'),
  ...places.competitorSpawningPoints.map(({ position }) => `--spawn=${position}`),
  ...places.healthPackSpawningPoints.map((position) => `--goal=${position}`),
  ...['--set', 'balance.matches=20', '--set', 'balance.max_cover_distance=6'],
]);
const browser = await launch();
after(() => browser.close());

test('a finding, the layers and a match are shown', () =>
  withReport(browser, report.url, async (page) => {
    await page.getByText('lighting: the level has no lights').waitFor();
    await screenshot(page, 'dive-summary');
    await visitFirstFinding(page, report.json);
    await screenshot(page, 'dive-finding');
    await openTab(page, 'Balance');
    assert.equal(await page.locator('.sides th[scope=col]').count(), places.competitorSpawningPoints.length);
    await switchLayers(page, [
      [/^Reach: player/, /reached/],
      [/^Exposure/, /\d%/],
      [/^Room graph/, /room/],
    ]);
    assert.match(await page.locator('.legend').textContent(), /inferred/);
    await playBack(page, /deathmatch/);
    await screenshot(page, 'dive-match');
  }));

test('it fits a phone', () => tourOnPhone(browser, report.url, 'dive'));
