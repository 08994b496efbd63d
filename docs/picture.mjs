// Makes the README's picture. Run it with `./dev picture`.
import path from 'node:path';

import { ROOT, launch } from '../tests/browser/harness.mjs';
import { checked, drawn, press, withReport } from '../tests/browser/report_page.mjs';

const report = checked(['gen:dungeon:1', '--fault', 'narrow-gate']);
const browser = await launch();
const link = `${report.url}#finding=${report.json.findings[0].fingerprint}`;
const shoot = async (page) => {
  await press(page, 'Zoom out');
  await page.mouse.move(0, 0);
  await drawn(page);
  await page.screenshot({ path: path.join(ROOT, 'docs/report.png') });
};
try {
  await withReport(browser, link, shoot, { viewport: { width: 1280, height: 640 } });
} finally {
  await browser.close();
}
