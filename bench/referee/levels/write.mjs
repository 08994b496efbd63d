// Writes the GLB that levelproof and the engine both get.
import { Document } from '@gltf-transform/core';

import { cornersOf } from '../space.mjs';
import { gltfFiles } from './read.mjs';

/**
 * @param {string} path @param {import('../types.js').Piece[]} pieces @param {Map<string, import('three').Vector3>}
 * markers
 */
export async function writeLevel(path, pieces, markers) {
  const document = new Document();
  const buffer = document.createBuffer();
  const scene = document.createScene();
  for (const { name, triangles } of pieces) {
    const corners = document.createAccessor().setType('VEC3').setArray(cornersOf(triangles)).setBuffer(buffer);
    const mesh = document.createMesh().addPrimitive(document.createPrimitive().setAttribute('POSITION', corners));
    scene.addChild(document.createNode(name).setMesh(mesh));
  }
  for (const [name, { x, y, z }] of markers) scene.addChild(document.createNode(name).setTranslation([x, y, z]));
  await gltfFiles.write(path, document);
}

/**
 * Our generators build for the default player, so a larger body gets a larger level.
 * @param {string} path @param {number} scale
 */
export async function enlargeLevel(path, scale) {
  const document = await gltfFiles.read(path);
  const scene = document.getRoot().listScenes()[0];
  const root = document.createNode('level').setScale([scale, scale, scale]);
  for (const node of scene.listChildren()) root.addChild(node);
  scene.addChild(root);
  await gltfFiles.write(path, document);
}
