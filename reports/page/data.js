// Unpacks the data that reports/report_html.cpp puts into the page.

/** Infinity is stored as this. */
export const ENDLESS = 1e12;

/**
 * Undoes Column of reports/page_columns.h.
 * @param {{ $width: number, deltas: number[] }} column
 */
function unpackedColumn({ $width, deltas }) {
  const column = new Float64Array(deltas);
  for (let i = $width; i < column.length; i++) column[i] += column[i - $width];
  for (let i = 0; i < column.length; i++) column[i] /= 1000;
  return column;
}

/**
 * A reviver for JSON.parse would be called for each of millions of numbers.
 * @param {any} value
 * @returns {any}
 */
function unpacked(value) {
  if (value === null || typeof value !== 'object') return value;
  if ('$width' in value) return unpackedColumn(value);
  for (const key of Object.keys(value)) value[key] = unpacked(value[key]);
  return value;
}

/**
 * @param {string} base64
 * @returns {Promise<PageData>}
 */
export async function readData(base64) {
  const letters = atob(base64);
  const bytes = new Uint8Array(letters.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = letters.charCodeAt(i);
  const inflated = new Blob([bytes]).stream().pipeThrough(new DecompressionStream('deflate'));
  /** @type {PageData} */
  const data = unpacked(await new Response(inflated).json());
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
