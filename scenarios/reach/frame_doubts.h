// Whether a level seems to have been read in the wrong units, or on its side. Only strong signs count.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "level/profile.h"
#include "sim/collision/world.h"

namespace levelproof {

struct FrameDoubts {
  // What would mend it, as the options of these names take it.
  std::optional<double> scale{};
  std::optional<UpAxis> up_axis{};
  std::vector<std::string> warnings{};
};

[[nodiscard]] FrameDoubts frame_doubts_of(const Level& level, const World& world, const Body& body);

}  // namespace levelproof
