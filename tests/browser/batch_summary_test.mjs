// Two nights of a small generator whose faults are known, as a team reads them in the morning.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { after, test } from 'node:test';
import { fileURLToPath, pathToFileURL } from 'node:url';

import markdownIt from 'markdown-it';

import { PHONE, ROOT, launch, runProgram, screenshot, temporaryFolder, withPage } from './harness.mjs';

const MARKUP = '</script><b>x';
const GENERATOR = `python3 -B "${path.join(ROOT, 'tests/program/support/yard_generator.py')}" {seed} {out}`;

const folder = temporaryFolder();
for (const [date, seeds] of [
  ['2030-01-01', '1..3'],
  ['2030-01-02', `1..4,${MARKUP}`],
]) {
  const night = ['--history', 'nights.db', '--date', date, '--out', date];
  runProgram(folder, 'run', '--gen-cmd', GENERATOR, '--seeds', seeds, '--only', 'reach', ...night);
}
const fileOf = (name) => path.join(folder, '2030-01-02', name);
const url = pathToFileURL(fileOf('summary.html')).href;
const json = JSON.parse(fs.readFileSync(fileOf('summary.json'), 'utf8'));
const browser = await launch({ webgl: false });
after(() => browser.close());

const openTab = (page, name) => page.getByRole('link', { name, exact: true }).click();

test('the first screen says what broke, how often, since when, and where to look', () =>
  withPage(browser, url, async (page) => {
    await page.locator('.batch').waitFor();
    await screenshot(page, 'batch-causes');
    assert.match(await page.locator('header').innerText(), /FAIL[^]*40% \(2 of 5;[^]*3 passed\s+1 failed\s+1 crashed/);
    for (const [key, since, text, kept] of [
      ['unreachable/too-narrow', '2030-01-01', '0.40 m wide', 'report.html'],
      ['generator-failed', '2030-01-02', `no yard for ${MARKUP}`, 'standard-error.txt'],
    ]) {
      const card = page.locator('.cause', { hasText: key });
      const shown = await card.innerText();
      assert.ok(shown.includes(`1 of 5 levels (20%), since ${since}`) && shown.includes(text), shown);
      const { command } = json.causes.find((cause) => cause.key === key).example;
      assert.equal(await card.getByRole('textbox').inputValue(), command);
      const file = fileURLToPath(await card.getByRole('link').evaluate((link) => link.href));
      assert.ok(path.basename(file) === kept && fs.existsSync(file), file);
    }
  }));

test('the charts can be read on a phone', () =>
  withPage(
    browser,
    url,
    async (page) => {
      const look = async (name) => {
        await screenshot(page, `batch-${name}-phone`, { fullPage: true });
        assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), name);
      };
      await openTab(page, 'Metrics');
      await page.getByRole('searchbox').fill('reach.area_m2');
      await page.locator('.histogram g').first().tap();
      assert.match(await page.locator('.histogram').innerText(), /^reach.area_m2 4 levels[^]*: 1 level$/);
      await look('metrics');

      await openTab(page, 'Variety');
      await page.locator('.chart .failed path').tap();
      assert.match(await page.getByRole('status').innerText(), /^3 failed: reach.area_m2 /);
      await look('variety');

      await openTab(page, 'Trends');
      const rate = page.getByRole('img', { name: 'Failure rate by night' });
      await rate.tap({ position: { x: 100, y: 100 } });
      // Wilson's interval for 1 of 3.
      const reading = '2030-01-01: 33.3% (1 of 3; 95% interval 6.15% to 79.2%)';
      assert.equal(await page.getByRole('status').first().innerText(), reading);
      await look('trends');
    },
    { viewport: PHONE, hasTouch: true },
  ));

test('a night that skipped a check is a gap in the trends, and not 0%', () => {
  for (const [day, only] of ['reach', 'geometry', 'reach'].entries()) {
    const night = ['--history', 'gaps.db', '--date', `2030-02-0${day + 1}`, '--out', 'gaps', '--overwrite'];
    runProgram(folder, 'run', '--gen-cmd', GENERATOR, '--seeds', '2..3', '--only', only, '--keep', 0, ...night);
  }
  return withPage(browser, pathToFileURL(path.join(folder, 'gaps/summary.html')).href, async (page) => {
    assert.match(await page.locator('.cause').first().innerText(), /since 2030-02-01/);
    await openTab(page, 'Trends');
    for (const [index, [name, reading]] of [
      ['Failure rate by night', 'no rate; not checked: reach'],
      ['Share of levels with each cause, by night', 'of 2 levels, unreachable/too-narrow not checked'],
    ].entries()) {
      const chart = page.getByRole('img', { name });
      await chart.hover();
      assert.equal(await page.getByRole('status').nth(index).innerText(), `2030-02-02: ${reading}`);
      assert.equal(await chart.locator('path[transform]').count(), 2);
    }
    await screenshot(page, 'batch-trends-gap');
  });
});

test('a name shows as typed where scripts are forbidden, and in the rendered Markdown', () =>
  withPage(
    browser,
    url,
    async (page) => {
      assert.ok((await page.locator('#plain').innerText()).includes(`Smallest example: ${MARKUP}: `));
      const markdown = fs.readFileSync(fileOf('summary.md'), 'utf8');
      await page.setContent(markdownIt({ html: true, linkify: true }).render(markdown));
      assert.ok((await page.locator('body').innerText()).includes(`Smallest example: ${MARKUP}: `));
      const blocks = await page.locator('pre').allTextContents();
      for (const { example } of json.causes) assert.ok(blocks.includes(`${example.command}\n`), example.command);
      assert.equal(await page.locator('b, script').count(), 0);
    },
    { javaScriptEnabled: false },
  ));
