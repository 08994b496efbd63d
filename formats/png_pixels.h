// Decodes a PNG of any depth and colour type, with libpng.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace levelproof {

struct PngPixels {
  int columns = 0;
  int rows = 0;
  int bits = 0;                       // of a channel: 8 or 16
  int channels = 0;                   // grey, or red, green and blue; then alpha, if it has that
  std::vector<std::uint8_t> bytes{};  // row by row from the top
  bool has_transparency = false;

  [[nodiscard]] std::size_t count() const { return static_cast<std::size_t>(columns) * rows; }
  // Channels 0 to 2 are red, green and blue, also in a grey picture.
  [[nodiscard]] int colour(std::size_t pixel, int channel) const { return value(pixel, channels > 2 ? channel : 0); }
  [[nodiscard]] bool is_transparent(std::size_t pixel) const {
    return has_transparency && value(pixel, channels - 1) < 1 << (bits - 1);
  }

  [[nodiscard]] int value(std::size_t pixel, int channel) const {
    const std::size_t at = pixel * channels + channel;
    return bits == 8 ? bytes[at] : bytes[2 * at] * 256 + bytes[2 * at + 1];
  }
};

// Throws an InputError without the file's name.
[[nodiscard]] PngPixels decode_png(const std::string& bytes);

}  // namespace levelproof
