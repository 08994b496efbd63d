// Guesses whether a level was read in the wrong units or with the wrong up axis. Only strong signs count.
#pragma once

#include "level/profile.h"
#include "sim/collision/world.h"

namespace levelproof {

struct FrameWarnings {
  // The values of --scale and --up that would fix it.
  std::optional<double> scale{};
  std::optional<UpAxis> up_axis{};
  std::vector<std::string> warnings{};
};

[[nodiscard]] FrameWarnings detect_wrong_frame(const Level& level, const World& world, const Body& body);

}  // namespace levelproof
