// Defines the layers that are drawn as lines and pins.
import { COLOURS, seriesColour, sideColour } from '../colours.js';
import { metresText, percentText } from '../format.js';
import { boundsOf, middleOf, moved, pointsIn } from './points.js';

const ROOM_FILL = '#56b4e938';
/** @type {Record<string, { shape: Shape, label: string }>} */
const TIGHT_KINDS = {
  'no-passage': { shape: 'cross', label: 'cannot pass' },
  'no-room-to-fly': { shape: 'triangle', label: 'must fly low' },
  'turn-one-way': { shape: 'circle', label: 'turns one way only' },
  'no-room-to-turn': { shape: 'square', label: 'cannot turn' },
  'dense-columns': { shape: 'diamond', label: 'columns too close' },
};

/**
 * @param {Point[]} polygon
 * @returns {Point}
 */
function thresholdOf(polygon) {
  const [x, , z] = middleOf(polygon);
  return [x, boundsOf(polygon).min.y, z];
}

/**
 * @param {PageData} data
 * @returns {Layer}
 */
export function roomLayer(data) {
  /** @type {Marks} */
  const marks = { pins: [], lines: [] };
  const middles = data.rooms.map((room) => middleOf(pointsIn(room.outline)));
  data.rooms.forEach((room, i) => {
    const outline = pointsIn(room.outline);
    if (outline.length === 0) return;
    const fill = room.isPassage ? undefined : ROOM_FILL;
    marks.lines.push({ points: [...outline, outline[0]], colour: COLOURS.faint, width: 1, fill });
    if (!room.isPassage) marks.pins.push({ at: middles[i], shape: 'circle', colour: COLOURS.route, label: room.name });
  });
  for (const portal of data.portals) {
    const at = thresholdOf(pointsIn(portal.polygon));
    for (const room of portal.rooms) {
      if (middles[room]) marks.lines.push({ points: [at, middles[room]], colour: COLOURS.route });
    }
    if (portal.door) marks.pins.unshift({ at, shape: 'square', colour: COLOURS.door, label: portal.door });
  }
  return {
    name: 'Room graph',
    about: `The rooms as ${data.areRoomsInferred ? 'inferred from the geometry' : 'the level declares them'}.`,
    key: [
      { colour: COLOURS.route, shape: 'circle', label: 'room' },
      { colour: COLOURS.route, shape: 'line', label: 'way between rooms' },
      { colour: COLOURS.door, shape: 'square', label: 'door' },
    ],
    marks,
  };
}

/**
 * One for each body.
 * @param {PageData} data
 * @returns {Layer[]}
 */
export function tightSpotLayers(data) {
  const kinds = Object.keys(TIGHT_KINDS);
  const styleOf = (/** @type {string} */ kind) => ({
    ...TIGHT_KINDS[kind],
    colour: seriesColour(kinds.indexOf(kind) + 1),
  });
  return [...new Set(data.tightSpots.map((spot) => spot.body))].map((body) => {
    const spots = data.tightSpots.filter((spot) => spot.body === body);
    const pins = spots.map(({ kind, position, measured, needed }) => ({
      ...styleOf(kind),
      at: position,
      label:
        measured === null || needed === null ? 'a ledge or slope' : `${measured.toFixed(2)} of ${metresText(needed)}`,
    }));
    return {
      name: `Tight spots: ${body}`,
      about: `Places that limit ${body}: the room that there is, of the room that it needs.`,
      key: kinds.filter((kind) => spots.some((spot) => spot.kind === kind)).map(styleOf),
      marks: { pins, lines: [] },
    };
  });
}

/**
 * @param {Balance} balance
 * @returns {Layer}
 */
export function chokeLayer({ chokes }) {
  const lines = chokes.map(({ position, across, width, traffic }) => ({
    points: [moved(position, across, -width / 2), moved(position, across, width / 2)],
    colour: COLOURS.error,
    width: 3 + 7 * traffic,
  }));
  const pins = chokes.map(({ position, width, traffic }) => ({
    at: position,
    colour: COLOURS.error,
    label: `${width.toFixed(1)} m, ${percentText(traffic)}`,
  }));
  return {
    name: 'Chokes',
    about: 'Narrow places, with their width and their share of the routes between the sides and to the goals.',
    key: [{ colour: COLOURS.error, shape: 'line', label: 'choke; thicker is busier' }],
    marks: { pins, lines },
  };
}

/**
 * @param {PageData} data
 * @param {Balance} balance
 * @returns {Layer}
 */
export function sidesLayer(data, { sides }) {
  /** @type {Marks} */
  const marks = { pins: [], lines: [] };
  for (const { name, spawns, ways } of sides) {
    const colour = sideColour(data, name);
    spawns.forEach((at, i) => marks.pins.push({ at, shape: 'triangle', colour, label: i === 0 ? name : undefined }));
    for (const way of ways) way.route?.legs.forEach((points) => marks.lines.push({ points, colour }));
  }
  return {
    name: 'Sides',
    about: "Each side's spawns, and its ways to the goals.",
    key: sides.map(({ name }) => ({ colour: sideColour(data, name), shape: 'triangle', label: name })),
    marks,
  };
}

/**
 * @param {PageData} data
 * @returns {Layer}
 */
export function placeLayer({ places }) {
  /** @type {Pin[]} */
  const pins = places.map(({ name, position }) => ({
    at: position,
    shape: 'diamond',
    colour: COLOURS.ink,
    label: name,
  }));
  return {
    name: 'Place names',
    about: 'What the level calls its places.',
    key: [{ colour: COLOURS.ink, shape: 'diamond', label: 'place' }],
    marks: { pins, lines: [] },
  };
}
