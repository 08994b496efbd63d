// Sweeps, slides and finds paths for a free-flying sphere, such as the camera. It ignores kill volumes.
#pragma once

#include <cstdint>
#include <unordered_map>

#include "sim/collision/capsule.h"
#include "sim/collision/world.h"
#include "sim/navigation/grid_search.h"

namespace levelproof {

// Counts of work, which are the same on every machine.
struct Work {
  std::int64_t rays = 0;
  std::int64_t sweeps = 0;
  std::int64_t voxels = 0;
};

// It caches triangles and voxels, so each thread needs its own.
class SphereProbe {
 public:
  SphereProbe(const World& world, WorldState state, double radius)
      : world_(world), state_(std::move(state)), radius_(radius) {}

  [[nodiscard]] double radius() const { return radius_; }
  [[nodiscard]] const Work& work() const { return work_; }

  // From its surface to the nearest solid, up to `most`; negative inside one.
  [[nodiscard]] double gap_at(const Vec3& centre, double most = 0);
  [[nodiscard]] std::optional<SweepHit> first_hit(const Vec3& from, const Vec3& to);
  [[nodiscard]] bool can_go(const Vec3& from, const Vec3& to) { return !first_hit(from, to); }
  [[nodiscard]] bool sees(const Vec3& from, const Vec3& to);
  // Where it ends if it slides along what it meets.
  [[nodiscard]] Vec3 slide(Vec3 centre, Vec3 motion);
  // The corners after `from` of a path found by A* over voxels and then straightened. Empty if none is found nearby.
  [[nodiscard]] std::vector<Vec3> find_path(const Vec3& from, const Vec3& to);

 private:
  const std::vector<const Triangle*>& triangles_in(const Box& box);
  [[nodiscard]] Vec3 centre_of(const Voxel& voxel) const;
  [[nodiscard]] bool is_free(const Voxel& voxel);
  [[nodiscard]] std::optional<Voxel> voxel_near(const Vec3& point);

  const World& world_;
  WorldState state_;
  double radius_;
  Work work_;
  std::vector<const Triangle*> found_;
  std::unordered_map<std::uint64_t, bool> voxels_;
};

}  // namespace levelproof
