// What KHR_meshopt_compression adds to EXT_meshopt_compression, after appendices A and B of its specification.
// The meshoptimizer of Debian 12 is older than both.
#pragma once

#include <span>

namespace levelproof {

[[nodiscard]] bool is_meshopt_version_1(std::span<const unsigned char> packed);

// Fills `plain` with vertices of `stride` bytes, a multiple of 4 up to 256. False if the data is damaged.
[[nodiscard]] bool decode_meshopt_version_1(std::span<const unsigned char> packed, std::size_t stride,
                                            std::span<unsigned char> plain);

// The COLOR filter: from YCoCg to RGBA, with a stride of 4 or 8.
void decode_meshopt_colours(std::span<unsigned char> colours, std::size_t stride);

}  // namespace levelproof
