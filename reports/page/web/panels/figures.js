// Builds the bodies of a playback in 3D, at their true sizes. Each faces +z, with its feet at the origin.
import { COLOURS } from '../colours.js';
import { moved, vector } from '../view/points.js';

/** @typedef {import('three').Object3D} Figure */

/**
 * @param {import('three').BufferGeometry} geometry
 * @param {string} colour
 */
function figurePart(geometry, colour) {
  return new THREE.Mesh(geometry, new THREE.MeshLambertMaterial({ color: colour }));
}

/** @param {number} radius */
function ball(radius) {
  return new THREE.SphereBufferGeometry(radius, 16, 10);
}

/** @param {Actor} actor */
function walkerParts({ track: { radius }, height, colour }) {
  const trunk = new THREE.CylinderBufferGeometry(radius, radius, Math.max(0, height - 2 * radius), 16);
  const visor = new THREE.BoxBufferGeometry(1.2 * radius, 0.4 * radius, radius);
  return [
    figurePart(trunk.translate(0, height / 2, 0), colour),
    ...[radius, height - radius].map((y) => figurePart(ball(radius).translate(0, y, 0), colour)),
    figurePart(visor.translate(0, height - radius, 0.6 * radius), COLOURS.paper),
  ];
}

/**
 * Its wings are pale underneath, so that a roll or a flip turn shows.
 * @param {Actor} actor
 */
function flierParts({ track: { radius }, colour }) {
  const wings = () =>
    new THREE.CircleBufferGeometry(radius, 3)
      .rotateZ(-Math.PI / 2)
      .scale(2.2, 1.2, 1)
      .rotateX(-Math.PI / 2);
  return [
    figurePart(
      ball(radius / 2)
        .scale(1, 1, 2)
        .translate(0, radius, 0),
      colour,
    ),
    figurePart(wings().translate(0, radius, 0), colour),
    figurePart(wings().rotateZ(Math.PI).translate(0, radius, 0), COLOURS.paper),
  ];
}

/** @param {Actor} actor */
function crawlerParts({ track: { radius, length }, height, colour }) {
  return [
    figurePart(new THREE.BoxBufferGeometry(2 * radius, height, length).translate(0, height / 2, 0), colour),
    figurePart(ball(height / 3).translate(0, height, length / 2 - height / 3), COLOURS.paper),
  ];
}

/** @param {Actor} actor */
function partsOf(actor) {
  const { track, colour } = actor;
  if (track.fieldOfView > 0)
    return [figurePart(new THREE.ConeBufferGeometry(track.radius, 2 * track.radius, 4).rotateX(-Math.PI / 2), colour)];
  if (track.jointCount > 0) return actor.joints.map((_, i) => figurePart(ball(track.radius), i ? colour : COLOURS.ink));
  if (track.length > 0) return crawlerParts(actor);
  return track.moves === 'fly' && actor.height <= 2.01 * track.radius ? flierParts(actor) : walkerParts(actor);
}

/** @param {Actor} actor */
export function figureOf(actor) {
  return Object.assign(new THREE.Group().add(...partsOf(actor)), { userData: { height: actor.height } });
}

/**
 * @param {Figure} figure
 * @param {Actor} actor
 */
export function poseFigure(figure, { track, position, facing, top, height, joints }) {
  if (joints.length > 0) {
    joints.forEach((joint, i) => figure.children[i].position.copy(vector(joint)));
    return;
  }
  // A flier rolls about its middle, and its feet are the point under that.
  const rolls = track.moves === 'fly' && track.fieldOfView === 0;
  figure.position.copy(vector(rolls ? moved(moved(position, [0, 1, 0], height / 2), top, -height / 2) : position));
  figure.scale.y = height / figure.userData.height;
  figure.up.copy(vector(top));
  figure.lookAt(figure.position.clone().add(vector(facing)));
}
