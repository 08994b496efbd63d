// All the ground that the player gets to from its spawns, as bots know it: the lanes of a chart, the leaps between
// them, and the cover at each spot. Threads may share it.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "agents/navigation/off_mesh_links.h"
#include "core/point_grid.h"
#include "sim/visibility/sightlines.h"

namespace levelproof {

// Above the feet.
struct EyeHeights {
  double standing;  // m
  double crouching;

  [[nodiscard]] static EyeHeights of(const Profile& profile);
};

// A way to a spot that is no lane of the lattice.
struct Bypass {
  int from;
  int to;
  float cost;  // m
  int leap;    // -1 for a plain lane
};

class Arena {
 public:
  // A spot's neighbours in turn round it, from +x; -1 where it has none. The even ones lie along the axes.
  static constexpr int ring_size = 8;
  using Ring = std::array<int, ring_size>;

  // The walker and the sightlines must outlive it.
  Arena(const Level& level, const Walker& walker, const Sightlines& lines, const EyeHeights& eyes,
        const std::vector<Vec3>& starts, int threads);

  [[nodiscard]] const Walker& walker() const { return walker_; }
  [[nodiscard]] const Sightlines& lines() const { return lines_; }
  [[nodiscard]] const EyeHeights& eyes() const { return eyes_; }
  [[nodiscard]] const Chart& chart() const { return chart_; }
  [[nodiscard]] int size() const { return static_cast<int>(feet_.size()); }
  // m^2 that a spot stands for.
  [[nodiscard]] double spot_area() const { return square(chart_.pitch()); }
  [[nodiscard]] const Vec3& feet(int spot) const { return feet_[spot]; }
  [[nodiscard]] const Ring& ring(int spot) const { return rings_[spot]; }
  [[nodiscard]] const Leap& leap(int index) const { return leaps_[index]; }
  [[nodiscard]] std::span<const Bypass> bypasses_from(int spot) const;
  [[nodiscard]] std::span<const Bypass> bypasses_to(int spot) const;
  // It has all of its neighbours, at its own height.
  [[nodiscard]] bool is_level(int spot) const { return is_level_[spot]; }

  // For a crouching body. What has no ground behind it, such as the level's outer wall, is no cover.
  [[nodiscard]] CoverBits cover(int spot) const { return cover_[spot]; }
  // Appends the spots with cover that are within the range in plan.
  void find_shelters(const Vec3& point, double range, std::vector<int>& found) const;

  // The spots from which the body is within a pitch of touching the marker, on its feet or in a jump.
  [[nodiscard]] std::vector<int> spots_touching(const Marker& marker) const { return touching(chart_, marker); }

 private:
  [[nodiscard]] Chart chart_of(const Level& level, const Walker& rider, const std::vector<Vec3>& starts, int threads);
  [[nodiscard]] std::vector<int> touching(const Chart& chart, const Marker& marker) const;
  void find_rings();
  void land_leaps();
  void find_cover(int threads);

  Walker walker_;
  const Sightlines& lines_;
  EyeHeights eyes_;
  std::vector<Leap> leaps_;
  Chart chart_;
  std::vector<Vec3> feet_;  // apart from the chart's, so that searches stay in the cache
  std::vector<Ring> rings_;
  std::vector<bool> is_level_;
  std::vector<Bypass> by_start_;
  std::vector<Bypass> by_end_;
  std::vector<bool> has_bypass_;
  std::vector<CoverBits> cover_;
  PointCells shelters_;
};

}  // namespace levelproof
