#include <BulletCollision/CollisionDispatch/btGhostObject.h>
#include <BulletDynamics/Character/btKinematicCharacterController.h>
#include <btBulletDynamicsCommon.h>

#include "bench/workload.h"
#include "level/jump.h"
#include "tests/support/bullet_referee.h"

namespace levelproof::bench {
namespace {

void count_steps(benchmark::State& state, const Workload& work) {
  state.SetItemsProcessed(state.iterations() * std::ssize(work.starts) * std::ssize(work.inputs));
}

btVector3 to_bullet(const Vec3& v) {
  return {static_cast<btScalar>(v.x), static_cast<btScalar>(v.y), static_cast<btScalar>(v.z)};
}

}  // namespace

void controller_ours(benchmark::State& state, const Workload& work) {
  const World world(work.level);
  CharacterController controller(world, {}, {});
  for ([[maybe_unused]] auto round : state) {
    for (const BodyState& start : work.starts) {
      BodyState body = start;
      for (const Input& input : work.inputs) {
        // A dead body would cost nothing to step.
        body = controller.step(body.is_alive() ? body : start, input);
      }
      benchmark::DoNotOptimize(body);
    }
  }
  count_steps(state, work);
}

void controller_bullet(benchmark::State& state, const Workload& work) {
  const Body body;
  test::BulletReferee solids(work.level, work.starts.front().feet);
  btCapsuleShape capsule = test::bullet_capsule(capsule_of(body));
  btPairCachingGhostObject ghost;
  ghost.setCollisionShape(&capsule);
  ghost.setCollisionFlags(btCollisionObject::CF_CHARACTER_OBJECT);
  btKinematicCharacterController kinematic(&ghost, &capsule, static_cast<btScalar>(body.step), {0, 1, 0});
  kinematic.setGravity(to_bullet(up(-body.gravity)));
  kinematic.setMaxSlope(static_cast<btScalar>(radians(body.max_slope)));
  kinematic.setJumpSpeed(static_cast<btScalar>(jump_speed(body)));
  // Bullet's controller turns its object so that its z axis is up, but this capsule stands along y.
  ghost.setWorldTransform(btTransform::getIdentity());

  btDefaultCollisionConfiguration configuration;
  btCollisionDispatcher dispatcher(&configuration);
  btGhostPairCallback ghost_pairs;
  btDbvtBroadphase broadphase;
  broadphase.getOverlappingPairCache()->setInternalGhostPairCallback(&ghost_pairs);
  btSequentialImpulseConstraintSolver solver;
  btDiscreteDynamicsWorld world(&dispatcher, &broadphase, &solver, &configuration);
  world.addCollisionObject(&solids.object(), btBroadphaseProxy::StaticFilter, btBroadphaseProxy::CharacterFilter);
  world.addCollisionObject(&ghost, btBroadphaseProxy::CharacterFilter, btBroadphaseProxy::StaticFilter);
  world.addAction(&kinematic);

  for ([[maybe_unused]] auto round : state) {
    for (const BodyState& start : work.starts) {
      kinematic.reset(&world);
      kinematic.warp(solids.local(start.feet + up(body.height / 2)));
      for (const Input& input : work.inputs) {
        kinematic.setWalkDirection(to_bullet(input.velocity * tick_s));
        if (input.jump && kinematic.canJump()) kinematic.jump();
        world.stepSimulation(static_cast<btScalar>(tick_s), 0);
      }
    }
  }
  count_steps(state, work);
}

}  // namespace levelproof::bench
