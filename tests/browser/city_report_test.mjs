// The report of a city of the default size, for two teams.
import assert from 'node:assert/strict';
import { after, test } from 'node:test';

import { launch, screenshot } from './harness.mjs';
import {
  checked,
  numbersIn,
  openTab,
  playBack,
  press,
  switchLayers,
  tourOnPhone,
  visitFirstFinding,
  withReport,
} from './report_page.mjs';

// More matches would only take longer. No city keeps to such a rule of cover, so there is a finding to click.
const report = checked(['gen:city:1', '--set', 'balance.matches=20', '--set', 'balance.max_cover_distance=6']);
const browser = await launch();
after(() => browser.close());

test('it is under 15 MB', () => assert.ok(report.bytes < 15e6, `${report.bytes} bytes`));

test('the teams stand side by side, and findings, layers and matches are shown', () =>
  withReport(browser, report.url, async (page) => {
    await screenshot(page, 'city-summary');
    await visitFirstFinding(page, report.json);
    await openTab(page, 'Balance');
    assert.deepEqual(
      (await page.locator('.sides th[scope=col]').allTextContents()).map((name) => name.trim()),
      report.json.lore.factions.map(({ team, name }) => team + name),
    );
    const flags = await page.locator('.sides .flag').evaluateAll((all) => all.map((flag) => flag.naturalWidth));
    assert.deepEqual(flags, [60, 60]);
    const shown = await page.locator('tr:has(.interval) .aside').allTextContents();
    const intervals = report.json.balance.contests.flatMap(({ shares }) => shares.map(({ interval }) => interval));
    assert.equal(shown.length, 4);
    shown.forEach((text, row) =>
      numbersIn(text).forEach((percent, end) => assert.ok(Math.abs(percent - 100 * intervals[row][end]) < 0.51)),
    );
    await screenshot(page, 'city-balance');

    await press(page, 'Plan');
    await switchLayers(page, [
      [/^Exposure/, /\d%/],
      [/^Cover/, /\d m/],
      [/^Chokes/, /choke/],
      [/^Kills/, /\d kills/],
    ]);
    await playBack(page, /deathmatch/);
    await screenshot(page, 'city-match');
  }));

test('it fits a phone', () => tourOnPhone(browser, report.url, 'city'));
