// Traces boxes through the solids of a Quake 3 map as its game does, to see where items land and shots end.
#pragma once

#include "formats/quake/bsp_file.h"

namespace levelproof {

class BspSolids {
 public:
  struct Solid {
    const BspBrush* brush = nullptr;
    Vec3 offset{};
    Box bounds{};
    const BspEntity* owner = nullptr;  // null for the world
    Vec3 carry{};                      // from where a mover is as the map loads to where the level has it
    bool is_moving = false;            // it is never long in one place
  };

  struct Trace {
    double share = 1;                // of the way that is free
    const Solid* met = nullptr;      // what ends it
    const Solid* started = nullptr;  // one that the box is in from the start, or touches there
  };

  void add(const Solid& solid) { solids_.push_back(solid); }
  void add_patch(const Shape& patch) { patches_.emplace_back(bounds_of(patch), patch); }

  // Moves a box of this half size from centre to centre, through the brushes of all but `ignored`.
  [[nodiscard]] Trace trace(const Vec3& from, const Vec3& to, const Vec3& half_size,
                            const BspEntity* ignored = nullptr);
  // The height of the highest patch under the point, or under a corner of the square around it.
  [[nodiscard]] double patch_under(const Vec3& point, double half_width);

 private:
  void count_tests(std::size_t count);

  std::vector<Solid> solids_;
  std::vector<std::pair<Box, Shape>> patches_;
  double tests_ = 0;
};

}  // namespace levelproof
