#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

namespace levelproof {

// One channel of linear light, from 0 to 1, as a picture stores it.
inline std::uint8_t display_byte(double linear) {
  constexpr double display_gamma = 2.2;
  return static_cast<std::uint8_t>(std::lround(255 * std::pow(std::clamp(linear, 0.0, 1.0), 1 / display_gamma)));
}

}  // namespace levelproof
