// Finds the cracks through which a lamp shines into another room.
#pragma once

#include <vector>

#include "sim/lightmap/shadows.h"
#include "sim/rooms/rooms.h"

namespace levelproof::lightmap {

struct Leak {
  int lamp = 0;  // index into Level::lights
  int room = 0;  // that the light gets into
  Vec3 crack{};
  double width = 0;  // m
  Vec3 landing{};
  double lx = 0;  // there, facing the lamp
};

// One leak for each ray found that brings `min_lx` or more, so a long crack gives many.
[[nodiscard]] std::vector<Leak> find_leaks(const Level& level, const Rooms& rooms, const Shadows& shadows,
                                           double min_lx, int threads);

}  // namespace levelproof::lightmap
