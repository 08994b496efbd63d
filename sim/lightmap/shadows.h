// Collects the triangles that cast shadows into a ray scene. Threads may share it.
#pragma once

#include <vector>

#include "sim/lightmap/lamps.h"
#include "sim/visibility/mesh_rays.h"

namespace levelproof::lightmap {

// Rays start this far off a face, so that it does not shade itself.
inline constexpr double lift_m = 0.004;

[[nodiscard]] std::array<Vec3, 3> corners_of(const Level& level, const Face& face);

// Whether it is a small mesh with a light inside.
[[nodiscard]] bool holds_a_lamp(const Level& level, const Mesh& mesh);

// Doors, markers' models, glass, lower levels of detail and the lamps' own housings cast no shadows.
class Shadows {
 public:
  explicit Shadows(const Level& level, const RayScenes& scenes = {});

  [[nodiscard]] const RayScene& rays() const { return *rays_; }
  [[nodiscard]] const Shape& shape() const { return shape_; }
  [[nodiscard]] Face face_of(const RayHit& hit) const { return rays_->face_of(hit); }
  [[nodiscard]] Vec3 normal_of(const RayHit& hit) const;
  [[nodiscard]] const Vec3& origin() const { return origin_; }
  // A distance that leads from any point of the level to beyond all of it.
  [[nodiscard]] double span() const { return span_; }

  // Whether a point of a face lies inside another solid, as a floor does under a column.
  [[nodiscard]] bool is_buried(const Vec3& point, const Vec3& normal) const;

 private:
  Vec3 origin_;
  double span_ = 0;  // m
  Shape shape_;
  std::shared_ptr<const MeshRays> rays_;
};

}  // namespace levelproof::lightmap
