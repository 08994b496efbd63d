// The report of a dungeon that has a gate too narrow, on a device that it is too heavy for.
import assert from 'node:assert/strict';
import { after, test } from 'node:test';

import { LAPTOP, launch, screenshot } from './harness.mjs';
import {
  assertNearInPlan,
  checked,
  choose,
  coloursAt,
  follow,
  middleOf,
  openTab,
  pictureOf,
  playBack,
  press,
  seek,
  switchLayers,
  tourOnPhone,
  visitFirstFinding,
  withReport,
} from './report_page.mjs';

const LEAST_COLOUR_GAP = 30; // between red, green and blue from 0 to 255

const report = checked(['gen:dungeon:1', '--fault', 'narrow-gate', '--device', 'low-end-mobile']);
const gate = report.json.findings.find(({ code }) => code === 'unreachable');
const browser = await launch();
after(() => browser.close());

test('it is under 5 MB', () => assert.ok(report.bytes < 5e6, `${report.bytes} bytes`));

test('the first screen has the verdict, what to mend and what was not checked', () =>
  withReport(browser, report.url, async (page) => {
    assert.equal(await page.getByRole('heading', { level: 1 }).textContent(), 'fail gen:dungeon:1');
    const headlines = await page.locator('.card b').allTextContents();
    assert.deepEqual(headlines.slice(0, 2), ['Widen an opening for the player', "Get back within the device's budget"]);
    const { y, height } = await page.getByText(/^balance: it needs two teams/).boundingBox();
    assert.ok(y + height < LAPTOP.height);
    await screenshot(page, 'dungeon-summary');
  }));

test('a finding shows its size, its mend and the way to it', () =>
  withReport(
    browser,
    report.url,
    async (page) => {
      await visitFirstFinding(page, report.json);
      const sizes = await page.getByRole('table', { name: 'Measured size' }).locator('td:last-child').allTextContents();
      assert.deepEqual(sizes, [`${gate.cause.measured.toFixed(2)} m`, '0.60 m']);
      await page.getByText('Make it wider than 0.60 m.').waitFor();
      await screenshot(page, 'dungeon-finding');

      await press(page, 'Play it back');
      await seek(page, 1);
      await page.getByRole('button', { name: 'Play', exact: true }).waitFor();
      assertNearInPlan((await middleOf(page)).position, gate.cause.position, 1);
    },
    { reducedMotion: 'no-preference' },
  ));

test('layers have legends with units, and recordings play', () =>
  withReport(browser, report.url, async (page) => {
    await switchLayers(page, [
      [/^Reach: player/, /reached.*cut off/],
      [/^Reach: bat/, /\d m/],
      [/^Room graph/, /door/],
      [/^Tight spots: serpent/, /turn/],
      [/^Draw calls: low-end-mobile/, /\d calls.*over budget/],
      [/^Light/, /\d lx/],
    ]);
    await choose(page, 'Layer', /^Reach: player/);
    for (const pattern of [/route to goal/, /^bat/, /^serpent/, /camera on its tour/]) {
      await playBack(page, pattern);
      await screenshot(page, `dungeon-${pattern.source.replace(/\W/g, '')}`);
    }
    const throughCamera = await pictureOf(page);
    assert.equal(await page.getByRole('combobox', { name: 'Point of view' }).inputValue(), 'lens');
    await choose(page, 'Point of view', /Follow/);
    assert.ok(throughCamera !== (await pictureOf(page)));
  }));

test('performance is charted against the budget, with the worst view', () =>
  withReport(browser, report.url, async (page) => {
    await openTab(page, 'Performance');
    const { metrics } = report.json;
    const chart = page.getByRole('img', { name: /^draw calls along the route/ });
    assert.match(
      await chart.getAttribute('aria-label'),
      new RegExp(`most ${metrics['budget.route_draw_calls_worst']}$`),
    );
    assert.match(await chart.textContent(), /budget 200/);
    await page
      .getByText(`Worst view: ${metrics['budget.worst_draw_calls']} draw calls, over the budget of 200`)
      .waitFor();
    assert.ok(await page.getByAltText('The worst view by draw calls').evaluate((image) => image.naturalWidth > 0));
    await chart.hover();
    assert.match(await chart.textContent(), /\d+ draw calls after/);
    await screenshot(page, 'dungeon-performance');
    const overview = await pictureOf(page);
    await press(page, 'Look from there');
    assert.ok(overview !== (await pictureOf(page)));
  }));

test('findings are filtered and sorted', () =>
  withReport(browser, `${report.url}#findings`, async (page) => {
    const rows = page.getByRole('list', { name: 'Findings' }).getByRole('link');
    const codes = async () => {
      const links = await rows.evaluateAll((all) => all.map((link) => link.hash));
      return links.map((link) => report.json.findings.find(({ fingerprint }) => link.endsWith(fingerprint)).code);
    };
    const all = report.json.findings.map(({ code }) => code);
    assert.deepEqual(await codes(), all);
    await choose(page, 'Sort', /kind/);
    assert.deepEqual(await codes(), [...all].sort());
    assert.notDeepEqual(await codes(), all);
    await choose(page, 'Kind', /over-budget/);
    assert.deepEqual(
      await codes(),
      all.filter((code) => code === 'over-budget'),
    );
    await page.getByRole('searchbox').fill('WIDE, PLAYER');
    assert.deepEqual(await codes(), []);
    await choose(page, 'Kind', /Any/);
    await follow(page, rows.first());
    assert.ok(page.url().endsWith(gate.fingerprint));
  }));

test("a legend's colours differ to the colour-blind too", () =>
  withReport(browser, report.url, async (page) => {
    const session = await page.context().newCDPSession(page);
    for (const layer of [/^Reach: player/, /^Draw calls/]) {
      await choose(page, 'Layer', layer);
      // Only the samples of the ground have an outline. Marks differ in shape.
      const samples = await page.locator('.legend path[fill][stroke]').all();
      const boxes = await Promise.all(samples.map((sample) => sample.boundingBox()));
      assert.ok(boxes.length >= 2);
      for (const type of ['protanopia', 'deuteranopia', 'tritanopia']) {
        await session.send('Emulation.setEmulatedVisionDeficiency', { type });
        const colours = await coloursAt(
          page,
          boxes.map(({ x, y, width, height }) => [x + width / 2, y + height / 2]),
        );
        const gaps = colours.flatMap((a, i) =>
          colours.slice(0, i).map((b) => Math.hypot(...a.map((value, c) => value - b[c]))),
        );
        assert.ok(Math.min(...gaps) > LEAST_COLOUR_GAP, `${layer}, ${type}: ${Math.min(...gaps)}`);
      }
    }
  }));

test('it fits a phone', () => tourOnPhone(browser, report.url, 'dungeon'));
