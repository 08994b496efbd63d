/** Paths for SVG and the canvas, within 8 px of the origin. */
export const SHAPES = {
  circle: 'M6 0A6 6 0 1 1-6 0A6 6 0 1 1 6 0Z',
  square: 'M-5-5H5V5H-5Z',
  diamond: 'M0-7.5 7.5 0 0 7.5-7.5 0Z',
  triangle: 'M0-7.5 7 5.5H-7Z',
  cross: 'M-7-4-4-7 0-3 4-7 7-4 3 0 7 4 4 7 0 3-4 7-7 4-3 0Z',
};
