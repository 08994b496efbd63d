// The values of a height map, as its file has them.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "level/profile/grid_rules.h"

namespace levelproof {

struct HeightSamples {
  int columns = 0;
  int rows = 0;
  int bits = 0;                         // 8 or 16
  std::vector<std::uint16_t> values{};  // row by row from the top
  std::string remark{};                 // how they were read, where that is not plain
};

// They throw an InputError that gives the cause alone.
[[nodiscard]] HeightSamples samples_in_png(const std::string& bytes);
[[nodiscard]] HeightSamples samples_in_raw(const std::string& bytes, const HeightmapRules& rules);
void require_usable_size(double columns, double rows);

}  // namespace levelproof
