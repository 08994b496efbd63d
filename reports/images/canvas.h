// A Canvas is an image to draw on, in pixels from the top left. It is the only code that uses Cairo.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>

namespace levelproof {

struct Pixel {
  double x;
  double y;
};

struct Rectangle {
  double x;
  double y;
  double width;
  double height;

  [[nodiscard]] bool overlaps(const Rectangle& other) const {
    return x < other.x + other.width && other.x < x + width && y < other.y + other.height && other.y < y + height;
  }
  [[nodiscard]] bool contains(const Rectangle& other) const {
    return other.x >= x && other.y >= y && other.x + other.width <= x + width && other.y + other.height <= y + height;
  }
};

struct Color {
  std::uint32_t rgb;
  double shade = 1;  // below 1 darker, above 1 lighter
};

struct Font {
  double size;
  Color color;
  bool bold = false;
};

class Canvas {
 public:
  Canvas(int width, int height);
  ~Canvas();

  // Nothing is drawn outside the rectangle until the next call.
  void clip(const Rectangle& area);
  // With hard edges, so that squares that meet leave no seam.
  void fill(const Rectangle& area, Color color);
  void fill(std::span<const Pixel> polygon, Color color);
  void stroke(std::span<const Pixel> line, Color color, double width);
  void disc(Pixel centre, double radius, Color color);
  // `start` is the left end of the baseline. A white rim keeps it readable on any ground.
  void text(Pixel start, const std::string& words, const Font& font);
  [[nodiscard]] double width_of(const std::string& words, const Font& font);

  [[nodiscard]] std::string to_png() const;

 private:
  struct Cairo;
  std::unique_ptr<Cairo> cairo_;
};

}  // namespace levelproof
