// Runs the program and a headless Chromium for the tests in this folder, which use node:test.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

import { chromium } from 'playwright-core';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
export const PROGRAM = process.env.LEVELPROOF ?? path.join(ROOT, 'build/levelproof');
export const SHARED = path.join(ROOT, '../shared');
export const LAPTOP = { width: 1366, height: 768 };
export const PHONE = { width: 390, height: 844 };

const SKIPPED = 77;
const PATIENCE_MS = 120_000; // only ends a test that hangs

export function skipWithoutShared() {
  if (fs.existsSync(SHARED)) return;
  console.log(`skipped: ${SHARED} is absent`);
  process.exit(SKIPPED);
}

// It is removed when the tests end.
export function temporaryFolder() {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'levelproof-'));
  process.on('exit', () => fs.rmSync(folder, { recursive: true, force: true }));
  return folder;
}

// Returns standard output. Any verdict will do, but a refusal or a crash fails the test.
export function runProgram(folder, ...words) {
  const result = spawnSync(PROGRAM, words.map(String), { cwd: folder, encoding: 'utf8', maxBuffer: Infinity });
  assert.ok([0, 1, 3].includes(result.status), `${words.join(' ')}: ${result.error ?? result.stderr}`);
  return result.stdout;
}

function findChromium() {
  if (process.env.LEVELPROOF_CHROMIUM) return process.env.LEVELPROOF_CHROMIUM;
  const names = ['chromium', 'chromium-browser', 'google-chrome', 'chrome.exe'];
  const folders = (process.env.PATH ?? '').split(path.delimiter);
  const found = names.flatMap((name) => folders.map((folder) => path.join(folder, name))).find(fs.existsSync);
  assert.ok(found, 'chromium is not on PATH: install it, or name it in LEVELPROOF_CHROMIUM');
  return found;
}

// WebGL is drawn in software, so no GPU is needed.
export function launch({ webgl = true } = {}) {
  const graphics = webgl ? ['--use-angle=swiftshader', '--enable-unsafe-swiftshader'] : ['--disable-3d-apis'];
  // All else is drawn many times faster without the emulated GPU.
  const plainDrawing = ['--disable-gpu-compositing', '--disable-accelerated-2d-canvas'];
  return chromium.launch({ executablePath: findChromium(), args: ['--disable-quic', ...plainDrawing, ...graphics] });
}

// Opens `url` and awaits `use(page)`. Fails on any error in the console, and on any request but for the page itself
// and those that `allow(url)` accepts; the others are not sent. Further options go to Playwright's newContext().
export async function withPage(browser, url, use, { allow = () => false, ...options } = {}) {
  const context = await browser.newContext({ viewport: LAPTOP, ...options });
  context.setDefaultTimeout(PATIENCE_MS);
  const problems = [];
  try {
    await context.route('**', (route) => {
      const wanted = route.request().url();
      if (wanted.split('#')[0] === url.split('#')[0] || allow(wanted)) return route.continue();
      problems.push(`request: ${wanted}`);
      return route.abort();
    });
    const page = await context.newPage();
    page.on('pageerror', (error) => problems.push(`uncaught: ${error.stack ?? error}`));
    page.on('console', (message) => message.type() === 'error' && problems.push(`console: ${message.text()}`));
    await page.goto(url);
    assert.deepEqual(problems, []);
    await use(page);
  } finally {
    await context.close();
    // A problem in the page explains a failure better than the step that then went wrong.
    assert.deepEqual(problems, []);
  }
}

// Saves a picture of the page to look at, if LEVELPROOF_SCREENSHOTS names a folder.
export async function screenshot(page, name, options = {}) {
  const folder = process.env.LEVELPROOF_SCREENSHOTS;
  if (folder) await page.screenshot({ path: path.join(folder, `${name}.png`), ...options });
}
