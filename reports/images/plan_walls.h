// Finds the wall lines of one storey by cutting the level a little above the nearby ground, as on an architect's plan.
#pragma once

#include <array>
#include <cstdint>
#include <unordered_map>
#include <vector>

#include "level/level.h"

namespace levelproof {

struct WallLine {
  Vec3 from;
  Vec3 to;
  bool is_door;
};

class PlanWalls {
 public:
  static constexpr double cell_m = 0.5;
  // Ground that is noted further apart than this leaves gaps in the walls.
  static constexpr double widest_spacing_m = 4 * cell_m;

  void note_ground(const Vec3& point, bool is_reached);
  // The height of the ground at a point, or else the lowest next to it; infinity if there is none. All
  // ground must be noted first.
  [[nodiscard]] double ground_near(const Vec3& point) const;
  [[nodiscard]] std::vector<WallLine> lines_of(const Level& level) const;

 private:
  void cut(const std::array<Vec3, 3>& corners, bool is_door, std::vector<WallLine>& lines) const;

  std::unordered_map<std::uint64_t, std::pair<double, double>> heights_;  // reached ground first, then the lowest
  mutable std::unordered_map<std::uint64_t, double> answers_;             // of `ground_near`, by cell
  double lowest_ = infinity;
  double highest_ = -infinity;
};

}  // namespace levelproof
