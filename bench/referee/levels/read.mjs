// Reads a level as a game would, with none of levelproof's importer. It knows the names that the referee's levels use.
import { Logger, NodeIO } from '@gltf-transform/core';
import { Box3, Matrix4, Triangle } from 'three';

import { vectorOf } from '../space.mjs';

/** @import { Node } from '@gltf-transform/core' */
/** @import { Level, Piece } from '../types.js' */

export const gltfFiles = new NodeIO().setStrictResources(false).setLogger(new Logger(Logger.Verbosity.ERROR));

/** @param {string} name @param {Triangle[]} triangles @returns {Piece} */
export function pieceOf(name, triangles) {
  return { name, triangles, bounds: new Box3().setFromPoints(triangles.flatMap(({ a, b, c }) => [a, b, c])) };
}

/** @param {Node} node */
function trianglesOf(node) {
  const matrix = new Matrix4().fromArray(node.getWorldMatrix());
  const isMirrored = matrix.determinant() < 0;
  const triangles = [];
  for (const primitive of node.getMesh()?.listPrimitives() ?? []) {
    const positions = primitive.getAttribute('POSITION');
    if (!positions) continue;
    const indices = primitive.getIndices()?.getArray() ?? [...Array(positions.getCount()).keys()];
    for (let first = 0; first < indices.length; first += 3) {
      const [a, b, c] = [0, 1, 2].map((i) =>
        vectorOf(positions.getElement(indices[first + i], [])).applyMatrix4(matrix),
      );
      triangles.push(isMirrored ? new Triangle(a, c, b) : new Triangle(a, b, c));
    }
  }
  return triangles.filter((triangle) => triangle.getArea() > 1e-10);
}

/** @param {string} path @returns {Promise<Level>} */
export async function readLevel(path) {
  /** @type {Level} */
  const level = { solids: [], kills: [], models: [], bounds: new Box3() };
  /** @param {Node} node */
  const add = (node) => {
    const name = node.getName();
    if (name.startsWith('nocol_')) return;
    const triangles = trianglesOf(node);
    const isModel = node.getExtras().solid === false;
    const pieces = name.startsWith('kill_') ? level.kills : isModel ? level.models : level.solids;
    if (triangles.length > 0) pieces.push(pieceOf(name, triangles));
    node.listChildren().forEach(add);
  };
  (await gltfFiles.read(path)).getRoot().listScenes()[0].listChildren().forEach(add);
  for (const solid of level.solids) level.bounds.union(solid.bounds);
  return level;
}

/** @param {Piece} piece */
export const isDoor = (piece) => piece.name.startsWith('door_');

/** The gym's, by the name of each goal. @param {string} path */
export async function readLanes(path) {
  const goals = (await gltfFiles.read(path))
    .getRoot()
    .listNodes()
    .filter((node) => node.getExtras().lane);
  return new Map(
    goals.map((node) => [node.getName(), /** @type {import('../types.js').Lane} */ (node.getExtras().lane)]),
  );
}
