#include "sim/collision/triangle_index.h"

#include <BulletCollision/CollisionShapes/btBvhTriangleMeshShape.h>
#include <BulletCollision/CollisionShapes/btTriangleMesh.h>

namespace levelproof {
namespace {

// A quantised tree is a quarter of the size, but numbers its triangles in 21 bits and its coordinates in 16.
constexpr std::size_t max_quantised_triangles = std::size_t{1} << 21U;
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

// The crack that 32-bit rounding leaves between two pieces that were modelled to meet, 2 km from the origin.
constexpr double crack_m = 3e-4;
// Where the ground's outline meets a seam at a slant, a line beside the seam leaves the ground this early.
constexpr double loose_end_m = 5e-3;

struct Part {
  double from;  // m along the line
  double to;
};

// The horizontal unit normal of the edge, pointing out of the triangle.
Vec3 outwards_of(const Triangle& triangle, int edge) {
  const Vec3 aside = left_of(normalized(horizontal(triangle.edge_end(edge) - triangle.corners[edge])));
  return dot(aside, triangle.corners[(edge + 2) % 3] - triangle.corners[edge]) > 0 ? -aside : aside;
}

Part part_over(const Triangle& triangle, const Vec3& start, const Vec3& along) {
  Part part{-infinity, infinity};
  for (int edge = 0; edge < 3; ++edge) {
    const Vec3 outwards = outwards_of(triangle, edge);
    const double room = crack_m / 2 - dot(outwards, start - triangle.corners[edge]);
    const double rate = dot(outwards, along);
    if (rate > 0) part.to = std::min(part.to, room / rate);
    if (rate < 0) part.from = std::max(part.from, room / rate);
    if (rate == 0 && room < 0) return {0, -1};
  }
  return part;
}

// Whether coplanar triangles cover the far side of this edge of a horizontal triangle. This finds the seams whose two
// sides share no edge: T-junctions, and slabs that overlap.
bool is_flush_seam(const TriangleIndex& index, const Triangle& triangle, int edge) {
  const Vec3 start = triangle.corners[edge] + outwards_of(triangle, edge) * crack_m;
  const Vec3 run = triangle.edge_end(edge) - triangle.corners[edge];
  if (length(run) < 4 * loose_end_m) return false;
  std::vector<const Triangle*> near;
  index.gather(segment_bounds(start, start + run).grown(crack_m), near);
  std::vector<Part> parts;
  for (const Triangle* other : near) {
    if (other == &triangle || !other->is_level() || other->kills != triangle.kills) continue;
    const Part part = part_over(*other, start, normalized(run));
    if (part.from <= part.to) parts.push_back(part);
  }
  std::ranges::sort(parts, {}, &Part::from);
  double covered = loose_end_m;
  for (const Part& part : parts) covered = part.from <= covered ? std::max(covered, part.to) : covered;
  return covered >= length(run) - loose_end_m;
}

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
      triangles_.size() < max_quantised_triangles && length(bounds_.size()) < largest_quantised_extent_m;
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
