#include "tests/support/bullet_referee.h"

#include <BulletCollision/CollisionShapes/btTriangleShape.h>
#include <BulletCollision/NarrowPhaseCollision/btGjkEpa2.h>

namespace levelproof::test {
namespace {

class DepthFinder : public btTriangleCallback {
 public:
  DepthFinder(const btConvexShape& shape, const btTransform& pose) : shape_(shape), pose_(pose) {}

  // Without its margin, Bullet's capsule is its axis.
  void processTriangle(btVector3* corners, int /*part*/, int /*index*/) override {
    const btTriangleShape triangle(corners[0], corners[1], corners[2]);
    btGjkEpaSolver2::sResults result{};
    const bool is_apart =
        btGjkEpaSolver2::Distance(&shape_, pose_, &triangle, btTransform::getIdentity(), {1, 0, 0}, result);
    depth = std::max<double>(depth, shape_.getMargin() - (is_apart ? result.distance : 0));
  }

  double depth = -1;

 private:
  const btConvexShape& shape_;
  btTransform pose_;
};

}  // namespace

btCapsuleShape bullet_capsule(const Capsule& capsule) {
  return {static_cast<btScalar>(capsule.radius), static_cast<btScalar>(capsule.height - 2 * capsule.radius)};
}

BulletReferee::BulletReferee(const Level& level, const Vec3& origin) : origin_(origin) {
  for (const Mesh& mesh : level.meshes) {
    if (!mesh.surface.stops_bodies) continue;
    const std::vector<Vec3>& at = mesh.shape.vertices;
    for (const auto& [a, b, c] : mesh.shape.triangles) mesh_.addTriangle(local(at[a]), local(at[b]), local(at[c]));
  }
  shape_ = std::make_unique<btBvhTriangleMeshShape>(&mesh_, true);
  shape_->setMargin(0);
  object_.setCollisionShape(shape_.get());
}

btVector3 BulletReferee::local(const Vec3& point) const {
  const Vec3 v = point - origin_;
  return {static_cast<btScalar>(v.x), static_cast<btScalar>(v.y), static_cast<btScalar>(v.z)};
}

btTransform BulletReferee::pose(const Capsule& capsule, const Vec3& feet) const {
  return btTransform(btQuaternion::getIdentity(), local(feet + up(capsule.height / 2)));
}

double BulletReferee::sweep(const Capsule& capsule, const Vec3& feet, const Vec3& motion) const {
  const btCapsuleShape shape = bullet_capsule(capsule);
  const btTransform from = pose(capsule, feet);
  const btTransform to = pose(capsule, feet + motion);
  btCollisionWorld::ClosestConvexResultCallback result(from.getOrigin(), to.getOrigin());
  btCollisionObject object = object_;
  btCollisionWorld::objectQuerySingle(&shape, from, to, &object, shape_.get(), btTransform::getIdentity(), result, 0);
  return result.m_closestHitFraction;
}

double BulletReferee::depth(const Capsule& capsule, const Vec3& feet) const {
  if (capsule.is_box) {
    return depth({feet + up(capsule.height / 2),
                  {{{1, 0, 0}, up(1), {0, 0, -1}}},
                  {capsule.radius, capsule.height / 2, capsule.radius}});
  }
  const btCapsuleShape shape = bullet_capsule(capsule);
  DepthFinder finder(shape, pose(capsule, feet));
  const Box box = capsule.bounds_at(feet);
  shape_->processAllTriangles(&finder, local(box.min), local(box.max));
  return finder.depth;
}

double BulletReferee::depth(const Cuboid& box) const {
  constexpr btScalar margin_m = 0.012F;
  const auto vector_of = [&](const Vec3& v) { return local(origin_ + v); };
  btBoxShape shape(vector_of({box.half[0], box.half[1], box.half[2]}));
  shape.setMargin(margin_m);
  const btMatrix3x3 axes(vector_of(box.axes[0]), vector_of(box.axes[1]), vector_of(cross(box.axes[0], box.axes[1])));
  DepthFinder finder(shape, btTransform(axes.transpose(), local(box.centre)));
  shape_->processAllTriangles(&finder, local(box.bounds().min), local(box.bounds().max));
  return finder.depth;
}

}  // namespace levelproof::test
