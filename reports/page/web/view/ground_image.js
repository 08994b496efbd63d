// Paints one storey's ground in a layer's colours, seen from above. The plan shows this image, and the 3D view lays it
// on the floors.
import { COLOURS } from '../colours.js';
import { contextOf, html } from '../dom.js';
import { pointAt } from './points.js';

const LONGEST_SIDE_PX = 2048;
const MOST_PX_PER_M = 40;
/** Samples that lie off a lattice leave cracks, which are filled from the nearest. */
const SCATTERED_SPREAD = 1.6;

/**
 * @param {PageData} data
 * @param {import('./storeys.js').Storey} storey
 * @param {Layer | null} layer
 */
export function groundImage(data, storey, layer) {
  const scale = Math.min(MOST_PX_PER_M, LONGEST_SIDE_PX / Math.max(storey.width, storey.depth));
  const canvas = html('canvas', { width: Math.ceil(storey.width * scale), height: Math.ceil(storey.depth * scale) });
  const context = contextOf(canvas);
  const column = (/** @type {number} */ x) => Math.round(((x - storey.corner[0]) / storey.width) * canvas.width);
  const row = (/** @type {number} */ z) => Math.round(((z - storey.corner[2]) / storey.depth) * canvas.height);
  /** @type {(squares: Squares, colourOf: Scale['colourOf'], spread?: number) => void} */
  const paint = ({ centres, sizes, values }, colourOf, spread = 1) => {
    for (let i = 0; i < sizes.length; i++) {
      const centre = pointAt(centres, i);
      const colour = storey.shows(centre, sizes[i]) && colourOf(values[i]);
      if (!colour) continue;
      // Whole pixels, and a little over, leave no seams.
      const half = (spread * sizes[i]) / 2 + 0.002;
      const [left, top] = [column(centre[0] - half), row(centre[2] - half)];
      context.fillStyle = colour;
      context.fillRect(
        left,
        top,
        Math.max(1, column(centre[0] + half) - left),
        Math.max(1, row(centre[2] + half) - top),
      );
    }
  };
  paint(data.ground, () => COLOURS.ground);
  if (layer?.paint) {
    // Coarse squares would spill through the walls.
    if (layer.paint.isClipped) context.globalCompositeOperation = 'source-atop';
    if (layer.paint.isScattered) paint(layer.paint.squares, layer.paint.scale.colourOf, SCATTERED_SPREAD);
    paint(layer.paint.squares, layer.paint.scale.colourOf);
  }
  return canvas;
}

/**
 * What the layer says of a spot, in words.
 * @param {import('./storeys.js').Storey} storey
 * @param {Layer} layer
 * @param {Point} point
 */
export function readingAt(storey, { paint }, [x, , z]) {
  if (!paint) return '';
  const { centres, sizes, values } = paint.squares;
  for (let i = sizes.length - 1; i >= 0; i--) {
    const isInside = Math.max(Math.abs(centres[3 * i] - x), Math.abs(centres[3 * i + 2] - z)) <= sizes[i] / 2;
    if (isInside && storey.shows(pointAt(centres, i), sizes[i])) return paint.scale.textOf(values[i]);
  }
  return '';
}
