// Undoes packed_for_page() of reports/page/form.h.

/**
 * Undoes Column of reports/page/columns.h.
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

/** @param {string} base64 */
export async function unpackedData(base64) {
  const letters = atob(base64);
  const bytes = new Uint8Array(letters.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = letters.charCodeAt(i);
  const inflated = new Blob([bytes]).stream().pipeThrough(new DecompressionStream('deflate'));
  return unpacked(await new Response(inflated).json());
}
