// Tests lines of sight and lines of fire, and finds cover, for one state of the doors. Threads may share it.
#pragma once

#include <cstdint>
#include <optional>

#include "sim/collision/world.h"
#include "sim/visibility/mesh_rays.h"

namespace levelproof {

// Clip brushes stop neither sight nor shots. Glass stops only shots, and foliage only sight.
class Sightlines {
 public:
  Sightlines(const Level& level, const WorldState& doors, const RayScenes& scenes = {});

  [[nodiscard]] bool sees(const Vec3& from, const Vec3& to) const { return !sight_->blocks(from, to); }
  [[nodiscard]] bool shoots(const Vec3& from, const Vec3& to) const { return !shots_->blocks(from, to); }
  // The same as shoots(), along a line that is known to be in sight.
  [[nodiscard]] bool shoots_what_it_sees(const Vec3& from, const Vec3& to) const {
    return !has_glass_ || shoots(from, to);
  }
  [[nodiscard]] std::optional<RayHit> first_shot(const Vec3& from, const Vec3& to) const {
    return shots_->first_hit(from, to);
  }
  // For fans of rays.
  [[nodiscard]] const RayScene& sight() const { return *sight_; }
  // Of all meshes.
  [[nodiscard]] const Box& bounds() const { return bounds_; }

 private:
  Box bounds_;
  bool has_glass_;
  std::shared_ptr<const MeshRays> sight_;
  std::shared_ptr<const MeshRays> shots_;
};

// Cover is sought in this many directions, from +x towards +z, and this far.
inline constexpr int cover_directions = 16;
inline constexpr double cover_range_m = 1.5;
using CoverBits = std::uint16_t;

[[nodiscard]] Vec3 cover_direction(int index);
// The bit of the nearest direction, and those on either side of it.
[[nodiscard]] CoverBits cover_bits_facing(const Vec3& direction);

// The directions in which something stops shots at the eye. `counts(hit, direction)` says whether it is cover.
template <typename Counts>
CoverBits cover_around(const Sightlines& lines, const Vec3& eye, const Counts& counts) {
  CoverBits bits = 0;
  for (int index = 0; index < cover_directions; ++index) {
    const Vec3 direction = cover_direction(index);
    const std::optional<RayHit> hit = lines.first_shot(eye, eye + direction * cover_range_m);
    if (hit && counts(*hit, direction)) bits |= 1U << index;
  }
  return bits;
}

}  // namespace levelproof
