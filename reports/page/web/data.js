// Unpacks the data that reports/page/report_html.cpp puts into the page.
import { unpackedData } from './unpack.js';

/** Infinity is stored as this. */
export const ENDLESS = 1e12;

/**
 * @param {string} base64
 * @returns {Promise<PageData>}
 */
export async function readData(base64) {
  /** @type {PageData} */
  const data = await unpackedData(base64);
  const uses = new Map();
  for (const finding of data.findings) {
    const use = (uses.get(finding.fingerprint) ?? 0) + 1;
    uses.set(finding.fingerprint, use);
    finding.id = use === 1 ? finding.fingerprint : `${finding.fingerprint}-${use}`;
  }
  return data;
}

/** @param {Finding} finding */
export function linkTo(finding) {
  return `#finding=${finding.id}`;
}

/**
 * Where it is to be mended, which may be far from its subject.
 * @param {Finding} finding
 */
export function placeOf(finding) {
  return finding.cause?.position ?? finding.position;
}

/**
 * @param {PageData} data
 * @param {Finding} finding
 */
export function adviceFor(data, finding) {
  return data.checks.find((check) => check.name === finding.check)?.advice[finding.code];
}

/**
 * Why a check has nothing to show.
 * @param {PageData} data
 * @param {string} name
 */
export function whyNothingFrom(data, name) {
  const why = data.checks.find((check) => check.name === name)?.why;
  return why ? `${name} was not checked: ${why}` : `the ${name} check has none for this level`;
}
