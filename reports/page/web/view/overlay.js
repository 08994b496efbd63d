// Draws lines, pins and labels over the plan or the 3D view. They keep their size in pixels, and nothing hides them.
import { COLOURS } from '../colours.js';
import { freshContextOf, html } from '../dom.js';
import { SHAPES } from '../shapes.js';

const LABEL_HEIGHT_PX = 18;
const LONGEST_LABEL = 48;
const TICK_PX = 7;
const TOUCH_RADIUS_PX = 16;

/** @typedef {{ left: number, top: number, width: number, height: number }} Room */
/** @typedef {{ pin: Pin, x: number, y: number }} PlacedPin */

/** @param {Pin} pin */
function magnificationOf(pin) {
  return pin.badge ? 1.9 : pin.isFocus ? 1.3 : 1;
}

/** @type {(a: Room, b: Room) => boolean} */
function overlap(a, b) {
  return a.left < b.left + b.width && b.left < a.left + a.width && a.top < b.top + b.height && b.top < a.top + a.height;
}

/**
 * @param {Line} line
 * @param {([number, number] | null)[]} pixels Null breaks the line.
 */
function pathOf(line, pixels) {
  const path = new Path2D();
  pixels.forEach((pixel, i) => pixel && path[pixels[i - 1] ? 'lineTo' : 'moveTo'](...pixel));
  const [from, to] = [pixels[0], pixels.at(-1)];
  if (!line.hasTicks || !from || !to) return path;
  const bearing = Math.atan2(to[1] - from[1], to[0] - from[0]);
  const [across, down] = [-Math.sin(bearing) * TICK_PX, Math.cos(bearing) * TICK_PX];
  for (const [x, y] of [from, to]) {
    path.moveTo(x - across, y - down);
    path.lineTo(x + across, y + down);
  }
  return path;
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Line} line
 * @param {Path2D} path
 */
function drawLine(context, { colour, width = 2, isDashed, fill }, path) {
  if (fill) {
    context.fillStyle = fill;
    context.fill(path);
  }
  context.setLineDash(isDashed ? [5, 6] : []);
  context.strokeStyle = '#ffffffaa';
  context.lineWidth = width + 2;
  context.stroke(path);
  context.strokeStyle = colour;
  context.lineWidth = width;
  context.stroke(path);
  context.setLineDash([]);
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {PlacedPin} placed
 */
function drawPin(context, { pin, x, y }) {
  if (!pin.shape) return;
  const path = new Path2D();
  path.addPath(new Path2D(SHAPES[pin.shape]), new DOMMatrix().translate(x, y).scale(magnificationOf(pin)));
  context.strokeStyle = COLOURS.paper;
  context.lineWidth = 3;
  context.stroke(path);
  context.fillStyle = pin.colour;
  context.fill(path);
  context.font = 'bold 13px system-ui, sans-serif';
  context.fillStyle = pin.colour === COLOURS.warning ? COLOURS.ink : COLOURS.paper;
  if (pin.badge) context.fillText(pin.badge, x, y + 1);
}

/**
 * It goes on the first side of its pin that is free. With none, it is left out until the view is zoomed.
 * @param {CanvasRenderingContext2D} context
 * @param {PlacedPin} placed
 * @param {Room[]} taken
 * @param {Size} size
 */
function drawLabel(context, { pin, x, y }, taken, size) {
  if (!pin.label) return;
  const letters = [...pin.label];
  const text = letters.length > LONGEST_LABEL ? `${letters.slice(0, LONGEST_LABEL - 1).join('')}…` : pin.label;
  context.font = `${pin.isFocus ? 'bold 13px' : '12px'} system-ui, sans-serif`;
  const width = context.measureText(text).width + 10;
  const height = LABEL_HEIGHT_PX + (pin.isFocus ? 4 : 0);
  const gap = 10 * magnificationOf(pin);
  const centred = THREE.Math.clamp(x - width / 2, 0, size.width - width);
  const rooms = [
    [centred, y - gap - height],
    [x + gap, y - height / 2],
    [x - gap - width, y - height / 2],
    [centred, y + gap],
  ]
    .map(([left, top]) => ({ left, top, width, height }))
    .filter(({ left, top }) => left >= 0 && top >= 0 && left + width <= size.width && top + height <= size.height);
  const room = rooms.find((one) => !taken.some((other) => overlap(one, other))) ?? (pin.isFocus ? rooms[0] : undefined);
  if (!room) return;
  taken.push(room);
  context.fillStyle = pin.isFocus ? COLOURS.ink : '#ffffffd9';
  context.beginPath();
  context.roundRect(room.left, room.top, width, height, 4);
  context.fill();
  context.fillStyle = pin.isFocus ? COLOURS.paper : COLOURS.ink;
  context.fillText(text, room.left + width / 2, room.top + height / 2 + 1);
}

export class Overlay {
  canvas = html('canvas');
  /** @type {PlacedPin[]} */
  #placed = [];

  /**
   * @param {Size} size
   * @param {Marks} marks Earlier pins lie on top, and get their labels first.
   * @param {Projection} projection
   * @param {(point: Point) => boolean} isOnStorey
   */
  draw(size, { lines, pins }, projection, isOnStorey) {
    const context = freshContextOf(this.canvas, size);
    context.textAlign = 'center';
    context.textBaseline = 'middle';
    for (const line of lines) {
      const isHere = line.points.map((point) => line.isFocus || isOnStorey(point));
      // A stretch of stairs shows on both of its storeys.
      const pixels = line.points.map((point, i) =>
        isHere[i - 1] || isHere[i] || isHere[i + 1] ? projection.toPixel(point) : null,
      );
      drawLine(context, line, pathOf(line, pixels));
    }
    this.#placed = pins.flatMap((pin) => {
      const [x, y] = ((pin.isFocus || isOnStorey(pin.at)) && projection.toPixel(pin.at)) || [-1, -1];
      return x >= 0 && y >= 0 && x <= size.width && y <= size.height ? [{ pin, x, y }] : [];
    });
    for (const placed of [...this.#placed].reverse()) drawPin(context, placed);
    const taken = this.#placed
      .filter(({ pin }) => pin.shape)
      .map(({ x, y }) => ({ left: x - 6, top: y - 6, width: 12, height: 12 }));
    for (const placed of this.#placed) drawLabel(context, placed, taken, size);
  }

  /**
   * The link of the topmost pin at a pixel.
   * @param {number} x
   * @param {number} y
   */
  linkAt(x, y) {
    return this.#placed.find((one) => one.pin.href && Math.hypot(one.x - x, one.y - y) < TOUCH_RADIUS_PX)?.pin.href;
  }
}
