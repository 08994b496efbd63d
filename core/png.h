// Encodes an image as a PNG in memory.
#pragma once

#include <cstdint>
#include <span>
#include <string>

namespace levelproof {

// The pixels run row by row from the top, with `channels` bytes each.
[[nodiscard]] std::string encode_png(int width, int height, int channels, std::span<const std::uint8_t> pixels);

}  // namespace levelproof
