// Rapier's KinematicCharacterController, with autostep and snapping to the ground.
import RAPIER from '@dimforge/rapier3d-compat';
import { Vector3 } from 'three';

import { isDoor } from '../levels/read.mjs';
import { above, cornersOf, TICK_S } from '../space.mjs';
import { character, MAX_SLOPE, nextRise, STEP_M } from './character.mjs';

/** @import { Controller, Level, Piece } from '../types.js' */

await RAPIER.init();
const OFFSET_M = 0.01;
const SNAP_M = 0.3;
const LEAST_TREAD_M = 0.1;
const FOOTING_M = 0.05;
const MIDDLE_M = character.height / 2 + OFFSET_M;
const DOWN = { x: 0, y: -1, z: 0 };
const UPRIGHT = { x: 0, y: 0, z: 0, w: 1 };

/** @param {Piece} piece */
function meshOf({ triangles }) {
  const indices = Uint32Array.from(Array(3 * triangles.length).keys());
  return RAPIER.ColliderDesc.trimesh(cornersOf(triangles), indices, RAPIER.TriMeshFlags.MERGE_DUPLICATE_VERTICES);
}

/** @param {Level} level @returns {Controller} */
function load(level) {
  const world = new RAPIER.World({ x: 0, y: -character.gravity, z: 0 });
  const colliders = new Map(level.solids.map((solid) => [solid, world.createCollider(meshOf(solid))]));
  const capsule = RAPIER.ColliderDesc.capsule(character.height / 2 - character.radius, character.radius);
  const body = world.createCollider(capsule);
  const controller = world.createCharacterController(OFFSET_M);
  controller.enableAutostep(STEP_M, LEAST_TREAD_M, false);
  controller.enableSnapToGround(SNAP_M);
  controller.setMaxSlopeClimbAngle(MAX_SLOPE);
  controller.setMinSlopeSlideAngle(MAX_SLOPE);
  world.step();

  let middle = new Vector3();
  let rise = 0;
  let stands = false;
  // Rapier calls a body grounded on any face that looks up at all. A game that let it jump from those would have no
  // steepest slope.
  const hasFooting = () => {
    const hit = world.castShape(middle, UPRIGHT, DOWN, capsule.shape, 0, FOOTING_M, false, undefined, undefined, body);
    return hit !== null && hit.normal1.y >= Math.cos(MAX_SLOPE);
  };
  const stance = () => ({ feet: above(middle, -MIDDLE_M), isOnGround: stands });
  return {
    start(feet) {
      middle = above(feet, MIDDLE_M);
      body.setTranslation(middle);
      rise = 0;
      stands = hasFooting();
      return stance();
    },
    step(wish, jump) {
      rise = nextRise(rise, stands, jump);
      controller.computeColliderMovement(body, new Vector3(wish.x, rise, wish.z).multiplyScalar(TICK_S));
      const { x, y, z } = controller.computedMovement();
      middle.add(new Vector3(x, y, z));
      body.setTranslation(middle);
      // A ceiling ends the rise.
      if (rise > 0) rise = Math.min(rise, Math.max(0, y / TICK_S));
      stands = rise <= 0 && controller.computedGrounded() && hasFooting();
      return stance();
    },
    openDoors(names) {
      for (const [solid, collider] of colliders) if (isDoor(solid)) collider.setEnabled(!names.includes(solid.name));
      world.step();
    },
    free: () => world.free(),
  };
}

export default { character, load };
