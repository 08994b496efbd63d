// Describes a faction's flag as layers of convex polygons, and renders it to pixels, PNG or SVG. A flag is 1 unit high,
// and y runs downwards.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace levelproof {

struct FlagPoint {
  double x;
  double y;
};

// A convex polygon, wound clockwise on screen.
using FlagPiece = std::vector<FlagPoint>;

struct FlagLayer {
  std::string part;  // "backdrop", "stripes", "canton", "border" or "star"
  std::uint32_t rgb;
  std::vector<FlagPiece> pieces;
};

struct Flag {
  double width = 1.5;
  std::vector<FlagLayer> layers{};  // later ones cover earlier ones
};

// "#rrggbb".
[[nodiscard]] std::string hex_colour(std::uint32_t rgb);

// RGB, row by row from the top.
[[nodiscard]] std::vector<std::uint8_t> painted(const Flag& flag, int columns, int rows);
[[nodiscard]] std::string flag_png(const Flag& flag, int rows);
[[nodiscard]] std::string flag_svg(const Flag& flag, int rows);

}  // namespace levelproof
