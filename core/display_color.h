// Gamma-encodes one channel of linear light, from 0 to 1, into the byte that an image stores.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

namespace levelproof {

inline std::uint8_t display_byte(double linear) {
  constexpr double display_gamma = 2.2;
  return static_cast<std::uint8_t>(std::lround(255 * std::pow(std::clamp(linear, 0.0, 1.0), 1 / display_gamma)));
}

}  // namespace levelproof
