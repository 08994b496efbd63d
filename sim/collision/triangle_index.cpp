#include "sim/collision/triangle_index.h"
#include "sim/collision/seams.h"

#include <BulletCollision/CollisionShapes/btBvhTriangleMeshShape.h>
#include <BulletCollision/CollisionShapes/btTriangleMesh.h>

namespace levelproof {
namespace {

// A quantised tree is a quarter of the size, but numbers its triangles in 21 bits and its coordinates in 16.
constexpr std::size_t most_quantised_triangles = std::size_t{1} << 21U;
constexpr double largest_quantised_extent_m = 5000;
constexpr double rounding_margin_m = 0.01;

btVector3 to_bullet(const Vec3& v) {
  return {static_cast<btScalar>(v.x), static_cast<btScalar>(v.y), static_cast<btScalar>(v.z)};
}

// Bullet's own callback would copy each triangle's corners; the index is all that is needed.
class Collector : public btNodeOverlapCallback {
 public:
  Collector(const std::vector<Triangle>& triangles, const Box& box, std::vector<const Triangle*>& found)
      : triangles_(triangles), box_(box), found_(found) {}

  void processNode(int /*part*/, int index) override {
    if (triangles_[index].bounds.overlaps(box_)) found_.push_back(&triangles_[index]);
  }

 private:
  const std::vector<Triangle>& triangles_;
  const Box& box_;
  std::vector<const Triangle*>& found_;
};

}  // namespace

struct TriangleIndex::Bullet {
  btTriangleMesh mesh{true, false};
  btOptimizedBvh tree;
};

TriangleIndex::TriangleIndex(std::vector<Triangle> triangles, const Vec3& origin)
    : triangles_(std::move(triangles)), origin_(origin), bullet_(std::make_unique<Bullet>()) {
  if (triangles_.empty()) return;
  for (const Triangle& triangle : triangles_) {
    const auto& [a, b, c] = triangle.corners;
    bullet_->mesh.addTriangle(to_bullet(a - origin), to_bullet(b - origin), to_bullet(c - origin));
    bounds_.add(triangle.bounds);
  }
  const bool quantised =
      triangles_.size() < most_quantised_triangles && length(bounds_.size()) < largest_quantised_extent_m;
  bullet_->tree.build(&bullet_->mesh, quantised, to_bullet(bounds_.min - origin), to_bullet(bounds_.max - origin));
  for (Triangle& triangle : triangles_) {
    for (int edge = 0; edge < 3 && triangle.is_level(); ++edge) {
      if (!has_bit(triangle.inner_edges, edge) && is_flush_seam(*this, triangle, edge))
        triangle.inner_edges |= 1U << edge;
    }
  }
}

TriangleIndex::~TriangleIndex() = default;

void TriangleIndex::gather(const Box& box, std::vector<const Triangle*>& found) const {
  if (!box.overlaps(bounds_)) return;
  const Box padded = box.clipped_to(bounds_).grown(rounding_margin_m);
  Collector collector(triangles_, box, found);
  bullet_->tree.reportAabbOverlappingNodex(&collector, to_bullet(padded.min - origin_),
                                           to_bullet(padded.max - origin_));
}

}  // namespace levelproof
