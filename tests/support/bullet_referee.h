// Bullet's own collision tests, which share no code with the controller's.
#pragma once

#include <btBulletCollisionCommon.h>

#include <memory>

#include "level/level.h"
#include "sim/collision/cuboid.h"

namespace levelproof::test {

// The solids of a level as one Bullet shape, relative to `origin`.
class BulletReferee {
 public:
  BulletReferee(const Level& level, const Vec3& origin);

  // The share of the motion that is free, by convexSweepTest's own routine.
  [[nodiscard]] double sweep(const Capsule& capsule, const Vec3& feet, const Vec3& motion) const;
  // How deep the capsule is in the nearest triangle; negative if it is clear.
  [[nodiscard]] double depth(const Capsule& capsule, const Vec3& feet) const;
  // The same, up to 1.2 cm, for a box whose edges are rounded by as much, as Bullet's are.
  [[nodiscard]] double depth(const Cuboid& box) const;

  [[nodiscard]] btCollisionObject& object() { return object_; }
  [[nodiscard]] btVector3 local(const Vec3& point) const;

 private:
  [[nodiscard]] btTransform pose(const Capsule& capsule, const Vec3& feet) const;

  Vec3 origin_;
  btTriangleMesh mesh_;
  std::unique_ptr<btBvhTriangleMeshShape> shape_;
  btCollisionObject object_;
};

[[nodiscard]] btCapsuleShape bullet_capsule(const Capsule& capsule);

}  // namespace levelproof::test
