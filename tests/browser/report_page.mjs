// Works report.html as a designer does, for the tests in this folder.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';

import { PHONE, runProgram, screenshot, temporaryFolder, withPage } from './harness.mjs';

// Runs `check`, and returns what it wrote.
export function checked(words, folder = temporaryFolder()) {
  runProgram(folder, 'check', ...words, '--out', 'out');
  const fileOf = (name) => path.join(folder, 'out', name);
  const read = (name) => fs.readFileSync(fileOf(name), 'utf8');
  return {
    url: pathToFileURL(fileOf('report.html')).href,
    bytes: fs.statSync(fileOf('report.html')).size,
    json: JSON.parse(read('report.json')),
    read,
  };
}

// Waits until the level has been drawn as it now is.
export async function drawn(page) {
  await page.evaluate(() => new Promise(requestAnimationFrame));
  await page.locator('.picture[aria-busy=false]').waitFor();
}

// Flights are cut short, unless the options say otherwise.
export function withReport(browser, url, use, options = {}) {
  const start = async (page) => {
    await drawn(page);
    await use(page);
  };
  return withPage(browser, url, start, { reducedMotion: 'reduce', ...options });
}

export async function pictureOf(page) {
  await drawn(page);
  return (await page.locator('.picture').screenshot()).toString('base64');
}

// The red, green and blue of these pixels of the screen.
export async function coloursAt(page, pixels) {
  const read = async ([png, points]) => {
    const image = Object.assign(new Image(), { src: `data:image/png;base64,${png}` });
    await image.decode();
    const context = new OffscreenCanvas(image.width, image.height).getContext('2d', { willReadFrequently: true });
    context.drawImage(image, 0, 0);
    return points.map(([x, y]) => [...context.getImageData(x, y, 1, 1).data.slice(0, 3)]);
  };
  return page.evaluate(read, [(await page.screenshot()).toString('base64'), pixels]);
}

export async function follow(page, link) {
  const fragment = await link.getAttribute('href');
  await link.click();
  await page.waitForURL((url) => url.hash === fragment);
  await drawn(page);
}

export function openTab(page, name) {
  return follow(page, page.getByRole('navigation').getByRole('link', { name }));
}

export function press(page, name) {
  return page.getByRole('button', { name, exact: true }).click();
}

export function optionsOf(page, menu) {
  return page.getByRole('combobox', { name: menu }).locator('option:enabled').allTextContents();
}

// Chooses the first option that matches.
export async function choose(page, menu, pattern) {
  const options = await optionsOf(page, menu);
  const label = options.find((text) => text.match(pattern));
  assert.ok(label, `${pattern} is not among ${options}`);
  await page.getByRole('combobox', { name: menu }).selectOption({ label });
}

export function numbersIn(text) {
  return text.match(/-?\d+(\.\d+)?/g).map(Number);
}

// What the page says of the floor in the middle of the picture.
export async function middleOf(page) {
  await drawn(page);
  await page.locator('.picture').hover();
  const text = await page.locator('.readout').textContent();
  return { text, position: numbersIn(text).slice(-3) };
}

export function assertNearInPlan([x, , z], [otherX, , otherZ], range) {
  assert.ok(Math.hypot(x - otherX, z - otherZ) <= range, `(${x}, ${z}) is not near (${otherX}, ${otherZ})`);
}

// Clicks the first finding of the list, which must fly there and offer the coordinates of report.json.
export async function visitFirstFinding(page, { findings: [finding] }) {
  await openTab(page, 'Findings');
  await follow(page, page.getByRole('list', { name: 'Findings' }).getByRole('link').first());
  assert.equal(new URL(page.url()).hash, `#finding=${finding.fingerprint}`);
  assert.equal(await page.locator('article > .message').textContent(), finding.message);
  const place = finding.cause?.position ?? finding.position;
  assert.deepEqual(numbersIn(await page.locator('.copy input').first().inputValue()), place);
  // The place may be well above the floor that is seen behind it.
  assertNearInPlan((await middleOf(page)).position, place, 3);
}

// Each layer that matches a pattern must bring a legend and a picture of its own.
export async function switchLayers(page, patterns) {
  const pictures = new Set();
  for (const [pattern, legend] of patterns) {
    await choose(page, 'Layer', pattern);
    assert.match(await page.locator('.legend b').textContent(), pattern);
    assert.match(await page.locator('.legend .key').textContent(), legend);
    pictures.add(await pictureOf(page));
  }
  assert.equal(pictures.size, patterns.length);
}

export function timeOf(page) {
  return page.getByRole('slider', { name: 'Time' });
}

export function seek(page, share) {
  return timeOf(page).evaluate((slider, to) => {
    slider.value = to * slider.max;
    slider.dispatchEvent(new Event('input'));
  }, share);
}

// It must run by itself, and then show different pictures at different times. It is left paused.
export async function playBack(page, pattern) {
  await choose(page, 'Recording', pattern);
  await page.waitForFunction(() => document.querySelector('.transport input').valueAsNumber > 0);
  await page.locator('.play').evaluate((button) => button.textContent === 'Pause' && button.click());
  await seek(page, 0.1);
  const early = await pictureOf(page);
  await seek(page, 0.6);
  assert.ok(early !== (await pictureOf(page)), `${pattern} shows no motion`);
}

// No tab may be wider than a phone.
export function tourOnPhone(browser, url, name) {
  const tour = async (page) => {
    for (const tab of ['Summary', 'Findings', 'Balance', 'Performance']) {
      await openTab(page, tab);
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), PHONE.width, tab);
      await screenshot(page, `${name}-phone-${tab}`, { fullPage: true });
    }
  };
  return withReport(browser, url, tour, { viewport: PHONE });
}
