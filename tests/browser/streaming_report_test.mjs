// The report of a streamed world.
import { after, test } from 'node:test';

import { launch, screenshot } from './harness.mjs';
import { checked, playBack, switchLayers, withReport } from './report_page.mjs';

const report = checked(['gen:endless:1', '--only', 'streaming', '--set', 'streaming.journey=150']);
const browser = await launch();
after(() => browser.close());

test('its places are named, and the start of the journey is played', () =>
  withReport(browser, report.url, async (page) => {
    await switchLayers(page, [[/^Place names/, /place/]]);
    await screenshot(page, 'endless-places');
    await playBack(page, /streamed journey/);
    await screenshot(page, 'endless-journey');
  }));
