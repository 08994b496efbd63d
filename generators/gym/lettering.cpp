#include "generators/gym/lettering.h"

#include <stb/stb_easy_font.h>

#include <set>

#include "core/text.h"

namespace levelproof {
namespace {

constexpr int line_dots = 10;
constexpr std::size_t most_strokes_in_a_letter = 16;

// As stb_easy_font writes it.
struct StrokeCorner {
  float x, y, z;
  std::uint32_t colour;
};

// Strokes cross, and faces that overlap would flicker, so they are broken into dots. Each is a row and a column.
std::set<std::pair<int, int>> dots_of(std::string line) {
  std::vector<std::array<StrokeCorner, 4>> strokes(line.size() * most_strokes_in_a_letter);
  strokes.resize(stb_easy_font_print(0, 0, line.data(), nullptr, strokes.data(),
                                     static_cast<int>(strokes.size() * sizeof(strokes.front()))));
  std::set<std::pair<int, int>> dots;
  const int shift = stb_easy_font_width(line.data()) / 2;
  for (const auto& stroke : strokes) {
    for (int row = static_cast<int>(stroke[0].y); row < static_cast<int>(stroke[2].y); ++row) {
      for (int column = static_cast<int>(stroke[0].x); column < static_cast<int>(stroke[2].x); ++column)
        dots.emplace(row, column - shift);
    }
  }
  return dots;
}

void add_rectangle(Shape& shape, const Vec3& low, const Vec3& high) {
  const auto first = static_cast<std::uint32_t>(shape.vertices.size());
  shape.vertices.insert(shape.vertices.end(), {low, {low.x, 0, high.z}, high, {high.x, 0, low.z}});
  shape.triangles.insert(shape.triangles.end(), {{first, first + 1, first + 2}, {first, first + 2, first + 3}});
}

}  // namespace

Shape lettering(const std::string& text, double dot) {
  Shape shape;
  const std::vector<std::string_view> lines = split(text, "\n");
  int top = -line_dots * static_cast<int>(lines.size()) / 2;
  for (const std::string_view line : lines) {
    const std::set<std::pair<int, int>> dots = dots_of(std::string(line));
    for (const auto& [row, column] : dots) {
      if (dots.contains({row, column - 1})) continue;
      int end = column;
      while (dots.contains({row, end})) ++end;
      add_rectangle(shape, {column * dot, 0, (top + row) * dot}, {end * dot, 0, (top + row + 1) * dot});
    }
    top += line_dots;
  }
  return shape;
}

}  // namespace levelproof
