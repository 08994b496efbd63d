// Tells a drawing of a flat map from a height map, and sorts its pixels into the few colours that it was drawn with.
#pragma once

#include <optional>
#include <set>

#include "formats/png_pixels.h"

namespace levelproof {

struct DrawnColour {
  std::string name;  // "#rrggbb" or "transparent"
  int red = 0;
  int green = 0;
  int blue = 0;

  [[nodiscard]] bool is_transparent() const { return name.front() != '#'; }
};

struct Drawing {
  int columns = 0;
  int rows = 0;
  std::vector<DrawnColour> colours{};  // first the two main ones: the darker or the opaque one, and then the other
  std::vector<std::uint8_t> pixels{};  // indices of colours, row by row
  bool is_faint = false;               // its two main colours hardly differ

  [[nodiscard]] int at(int column, int row) const { return pixels[static_cast<std::size_t>(row) * columns + column]; }
};

// A drawing has two main colours, which may blend along their edges, and a few others. A picture with one of the
// `named` colours is always one.
[[nodiscard]] std::optional<Drawing> drawing_in(const PngPixels& picture, const std::set<std::string>& named);

}  // namespace levelproof
