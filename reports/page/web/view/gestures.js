// Turns the mouse, fingers and keys into moves of the view.

const CLICK_SLOP_PX = 5;
const KEY_STEP_PX = 40;
const ZOOM_PER_WHEEL_PX = 0.0015;
const WHEEL_LINE_PX = 30;
export const ZOOM_STEP = 1.4;

/**
 * @typedef {object} Moves
 * @property {(right: number, down: number, isPan: boolean) => void} drag
 * @property {(factor: number, x?: number, y?: number) => void} zoom Above 1 shows more. That pixel stays put.
 * @property {(x: number, y: number) => void} click
 * @property {(x: number, y: number) => void} hover
 */

/**
 * @param {HTMLElement} element
 * @param {Moves} moves
 */
function listenToPointers(element, moves) {
  /** @type {Map<number, { x: number, y: number }>} */
  const pointers = new Map();
  let travel = 0;
  element.addEventListener('pointerdown', (event) => {
    if (pointers.size === 0) travel = 0;
    pointers.set(event.pointerId, { x: event.offsetX, y: event.offsetY });
    element.setPointerCapture(event.pointerId);
  });
  element.addEventListener('pointermove', ({ pointerId, offsetX: x, offsetY: y, shiftKey, buttons }) => {
    const last = pointers.get(pointerId);
    if (!last) return moves.hover(x, y);
    const other = [...pointers.values()].find((pointer) => pointer !== last);
    pointers.set(pointerId, { x, y });
    travel += Math.hypot(x - last.x, y - last.y);
    moves.drag((x - last.x) / pointers.size, (y - last.y) / pointers.size, !!other || shiftKey || buttons > 1);
    if (!other) return;
    const apart = (/** @type {typeof last} */ from) => Math.max(1, Math.hypot(from.x - other.x, from.y - other.y));
    moves.zoom(apart(last) / apart({ x, y }), (x + other.x) / 2, (y + other.y) / 2);
  });
  element.addEventListener('pointerup', (event) => {
    if (pointers.delete(event.pointerId) && travel < CLICK_SLOP_PX) moves.click(event.offsetX, event.offsetY);
  });
  element.addEventListener('pointercancel', (event) => pointers.delete(event.pointerId));
  element.addEventListener('contextmenu', (event) => event.preventDefault());
}

/**
 * @param {HTMLElement} element
 * @param {Moves} moves
 */
export function listenToGestures(element, moves) {
  listenToPointers(element, moves);
  element.addEventListener(
    'wheel',
    (event) => {
      event.preventDefault();
      const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : WHEEL_LINE_PX);
      moves.zoom(Math.exp(pixels * ZOOM_PER_WHEEL_PX), event.offsetX, event.offsetY);
    },
    { passive: false },
  );
  element.addEventListener('keydown', (event) => {
    const way = { ArrowLeft: [1, 0], ArrowRight: [-1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] }[event.key];
    const factor = { '+': 1 / ZOOM_STEP, '=': 1 / ZOOM_STEP, '-': ZOOM_STEP }[event.key];
    if (event.ctrlKey || event.metaKey || event.altKey || (!way && !factor)) return;
    event.preventDefault();
    if (way) moves.drag(way[0] * KEY_STEP_PX, way[1] * KEY_STEP_PX, event.shiftKey);
    if (factor) moves.zoom(factor);
  });
}
