// Holds the meshes that a renderer would draw, for frustum culling and ray casts. Threads may share it.
#pragma once

#include "sim/collision/world.h"
#include "sim/visibility/lens.h"
#include "sim/visibility/mesh_rays.h"

namespace levelproof {

struct Sighting {
  Vec3 point;
  Vec3 normal;  // by the winding
  int mesh;     // index into Level::meshes
};

// What hides the meshes behind it: all that the eye cannot see through, or only what also writes depth. A blended
// surface writes none, so a renderer still draws what is behind an opaque one.
enum class Occluders : std::uint8_t { Sight, Depth };

class DrawnScene {
 public:
  // An open door is still drawn, but has moved out of the way of rays.
  DrawnScene(const Level& level, const WorldState& doors, Occluders occluders = Occluders::Sight,
             const RayScenes& scenes = {});

  [[nodiscard]] const Level& level() const { return level_; }
  // The drawn meshes, with one level of detail for each object.
  [[nodiscard]] const std::vector<int>& meshes() const { return meshes_; }
  [[nodiscard]] const Box& bounds_of(int mesh) const { return bounds_[mesh]; }
  // Whether it is drawn blended.
  [[nodiscard]] bool is_transparent(int mesh) const;
  [[nodiscard]] bool has_transparency() const { return !transparent_->is_empty(); }

  // Adds the meshes whose bounds may lie behind all of the planes.
  void cull(std::span<const Plane> planes, std::vector<int>& kept) const;

  // These see only what is opaque.
  [[nodiscard]] bool is_clear(const Vec3& from, const Vec3& to) const { return !opaque_->blocks(from, to); }
  [[nodiscard]] std::optional<Sighting> look(const Vec3& from, const Vec3& direction) const;
  [[nodiscard]] std::optional<Sighting> first_between(const Vec3& from, const Vec3& to) const;
  // What each pixel of a row of the view shows.
  [[nodiscard]] std::vector<std::optional<Sighting>> look_along_row(const Pose& pose, const Lens& lens, int row,
                                                                    int columns, int rows) const;
  // The meshes that a grid of rays over the view meets. Some are listed more than once.
  [[nodiscard]] std::vector<int> meshes_seen(const Pose& pose, const Lens& lens, int columns, int rows) const;
  // The transparent surfaces that are drawn in front of the first opaque one, nearest first.
  [[nodiscard]] std::vector<Sighting> look_through(const Vec3& from, const Vec3& direction) const;

 private:
  // Meshes that lie near each other, and are culled together.
  struct Group {
    Box bounds;
    std::vector<int> meshes;
  };

  [[nodiscard]] std::shared_ptr<const MeshRays> layer_of(const RayScenes& scenes, const WorldState& doors,
                                                         bool transparent) const;
  [[nodiscard]] Vec3 far_end(const Vec3& from, const Vec3& direction) const;
  void group(std::span<int> meshes);

  const Level& level_;
  Occluders occluders_;
  std::vector<int> meshes_;
  std::vector<Box> bounds_;  // by mesh of the level
  Box whole_;
  double diagonal_;  // m
  std::shared_ptr<const MeshRays> opaque_;
  std::shared_ptr<const MeshRays> transparent_;
  std::vector<Group> groups_;
};

}  // namespace levelproof
