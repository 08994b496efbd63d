// Jolt's CharacterVirtual with its default settings, moved as Jolt's own sample does without inertia.
import initJolt from 'jolt-physics';
import { Vector3 } from 'three';

import { isDoor } from '../levels/read.mjs';
import { TICK_S } from '../space.mjs';
import { character, MAX_SLOPE, nextRise, STEP_M } from './character.mjs';

/** @import { Controller, Level, Piece } from '../types.js' */

const Jolt = await initJolt();
const LAYER = 0;
// Faster than this upwards, the body has left the ground, whatever it still touches.
const TAKE_OFF_SPEED = 0.1;

function makeJolt() {
  const settings = new Jolt.JoltSettings();
  const pairs = new Jolt.ObjectLayerPairFilterTable(1);
  pairs.EnableCollision(LAYER, LAYER);
  const layers = new Jolt.BroadPhaseLayerInterfaceTable(1, 1);
  layers.MapObjectToBroadPhaseLayer(LAYER, new Jolt.BroadPhaseLayer(0));
  settings.mObjectLayerPairFilter = pairs;
  settings.mBroadPhaseLayerInterface = layers;
  settings.mObjectVsBroadPhaseLayerFilter = new Jolt.ObjectVsBroadPhaseLayerFilterTable(layers, 1, pairs, 1);
  return new Jolt.JoltInterface(settings);
}

const jolt = makeJolt();
const system = jolt.GetPhysicsSystem();
const bodies = system.GetBodyInterface();
const origin = new Jolt.RVec3(0, 0, 0);
const upright = new Jolt.Quat(0, 0, 0, 1);
const gravity = new Jolt.Vec3(0, -character.gravity, 0);
const filters = /** @type {const} */ ([
  new Jolt.DefaultBroadPhaseLayerFilter(jolt.GetObjectVsBroadPhaseLayerFilter(), LAYER),
  new Jolt.DefaultObjectLayerFilter(jolt.GetObjectLayerPairFilter(), LAYER),
  new Jolt.BodyFilter(),
  new Jolt.ShapeFilter(),
  jolt.GetTempAllocator(),
]);

function makeBody() {
  const { radius, height } = character;
  const settings = new Jolt.CharacterVirtualSettings();
  const capsule = new Jolt.CapsuleShapeSettings(height / 2 - radius, radius);
  const standing = new Jolt.RotatedTranslatedShapeSettings(new Jolt.Vec3(0, height / 2, 0), upright, capsule);
  settings.mShape = standing.Create().Get();
  settings.mMaxSlopeAngle = MAX_SLOPE;
  settings.mSupportingVolume = new Jolt.Plane(new Jolt.Vec3(0, 1, 0), -radius);
  return new Jolt.CharacterVirtual(settings, origin, upright, system);
}

const body = makeBody();
const update = new Jolt.ExtendedUpdateSettings();
update.mWalkStairsStepUp = new Jolt.Vec3(0, STEP_M, 0);
const velocity = new Jolt.Vec3();
const position = new Jolt.RVec3();

/** @param {Piece} piece */
function addMesh({ triangles }) {
  const list = new Jolt.TriangleList();
  list.resize(triangles.length);
  triangles.forEach(({ a, b, c }, i) =>
    [a, b, c].forEach(({ x, y, z }, corner) => Object.assign(list.at(i).get_mV(corner), { x, y, z })),
  );
  const mesh = new Jolt.MeshShapeSettings(list);
  const shape = mesh.Create();
  const settings = new Jolt.BodyCreationSettings(shape.Get(), origin, upright, Jolt.EMotionType_Static, LAYER);
  const id = bodies.CreateBody(settings).GetID();
  bodies.AddBody(id, Jolt.EActivation_DontActivate);
  shape.Clear();
  for (const object of [settings, mesh, list]) Jolt.destroy(object);
  return id;
}

function stance() {
  const feet = body.GetPosition();
  const isOnGround =
    body.GetGroundState() === Jolt.EGroundState_OnGround && body.GetLinearVelocity().GetY() < TAKE_OFF_SPEED;
  return { feet: new Vector3(feet.GetX(), feet.GetY(), feet.GetZ()), isOnGround };
}

/** @param {Level} level @returns {Controller} */
function load(level) {
  const ids = new Map(level.solids.map((solid) => [solid, addMesh(solid)]));
  system.OptimizeBroadPhase();
  let stands = false;
  const note = () => {
    const now = stance();
    stands = now.isOnGround;
    return now;
  };
  return {
    start(feet) {
      position.Set(feet.x, feet.y, feet.z);
      velocity.Set(0, 0, 0);
      body.SetPosition(position);
      body.SetLinearVelocity(velocity);
      body.RefreshContacts(...filters);
      return note();
    },
    step(wish, jump) {
      velocity.Set(wish.x, nextRise(body.GetLinearVelocity().GetY(), stands, jump), wish.z);
      body.SetLinearVelocity(velocity);
      body.ExtendedUpdate(TICK_S, gravity, update, ...filters);
      return note();
    },
    openDoors(names) {
      for (const [solid, id] of ids) {
        if (!isDoor(solid) || names.includes(solid.name) !== bodies.IsAdded(id)) continue;
        if (bodies.IsAdded(id)) bodies.RemoveBody(id);
        else bodies.AddBody(id, Jolt.EActivation_DontActivate);
      }
    },
    free() {
      this.openDoors([]);
      for (const id of ids.values()) {
        bodies.RemoveBody(id);
        bodies.DestroyBody(id);
      }
    },
  };
}

export default { character, load };
