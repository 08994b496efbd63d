#include "level/flag.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/png.h"

namespace levelproof {
namespace {

// Supersampling leaves no seam where two pieces meet, as anti-aliasing each piece separately would.
constexpr int samples_across = 3;

bool covers(const FlagPiece& piece, double x, double y) {
  for (std::size_t i = 0; i < piece.size(); ++i) {
    const FlagPoint& from = piece[i];
    const FlagPoint& to = piece[(i + 1) % piece.size()];
    if ((to.x - from.x) * (y - from.y) < (to.y - from.y) * (x - from.x) - 1e-12) return false;
  }
  return true;
}

struct SupersampledImage {
  int columns;
  int rows;
  double flag_width;
  std::vector<std::uint32_t> colours;

  // Tests only the samples within the piece's bounds.
  void paint(const FlagPiece& piece, std::uint32_t rgb) {
    const auto [left, right] = std::ranges::minmax(piece, {}, &FlagPoint::x);
    const auto [top, bottom] = std::ranges::minmax(piece, {}, &FlagPoint::y);
    const auto index_of = [](double share, int count) {
      return static_cast<int>(std::clamp(share * count, 0.0, count - 1.0));
    };
    for (int row = index_of(top.y, rows); row <= index_of(bottom.y, rows); ++row) {
      const int last = index_of(right.x / flag_width, columns);
      for (int column = index_of(left.x / flag_width, columns); column <= last; ++column) {
        if (covers(piece, (column + 0.5) / columns * flag_width, (row + 0.5) / rows)) at(column, row) = rgb;
      }
    }
  }

  std::uint32_t& at(int column, int row) { return colours[static_cast<std::size_t>(row) * columns + column]; }

  std::uint8_t mean_at(int column, int row, unsigned shift) {
    constexpr int count = samples_across * samples_across;
    unsigned sum = count / 2;
    for (int i = 0; i < count; ++i)
      sum +=
          at(column * samples_across + i % samples_across, row * samples_across + i / samples_across) >> shift & 0xFFU;
    return static_cast<std::uint8_t>(sum / count);
  }
};

int columns_of(const Flag& flag, int rows) { return static_cast<int>(std::lround(flag.width * rows)); }

}  // namespace

std::string hex_colour(std::uint32_t rgb) { return fmt::format("#{:06x}", rgb); }

std::vector<std::uint8_t> painted(const Flag& flag, int columns, int rows) {
  SupersampledImage sheet{columns * samples_across, rows * samples_across, flag.width, {}};
  sheet.colours.resize(static_cast<std::size_t>(sheet.columns) * sheet.rows);
  for (const FlagLayer& layer : flag.layers) {
    for (const FlagPiece& piece : layer.pieces) sheet.paint(piece, layer.rgb);
  }
  std::vector<std::uint8_t> pixels;
  for (int row = 0; row < rows; ++row) {
    for (int column = 0; column < columns; ++column) {
      for (const unsigned shift : {16U, 8U, 0U}) pixels.push_back(sheet.mean_at(column, row, shift));
    }
  }
  return pixels;
}

std::string flag_png(const Flag& flag, int rows) {
  return encode_png(columns_of(flag, rows), rows, 3, painted(flag, columns_of(flag, rows), rows));
}

// Each layer is one path, so that a renderer anti-aliases only its outline.
std::string flag_svg(const Flag& flag, int rows) {
  std::string svg = fmt::format(R"(<svg xmlns="http://www.w3.org/2000/svg" width="{}" height="{}" viewBox="0 0 {} 1">)",
                                columns_of(flag, rows), rows, flag.width);
  for (const FlagLayer& layer : flag.layers) {
    svg += fmt::format("\n<path fill=\"{}\" d=\"", hex_colour(layer.rgb));
    for (const FlagPiece& piece : layer.pieces) {
      for (const FlagPoint& point : piece)
        svg += fmt::format("{}{} {}", &point == piece.data() ? 'M' : 'L', point.x, point.y);
      svg += 'Z';
    }
    svg += "\"/>";
  }
  return svg + "\n</svg>\n";
}

}  // namespace levelproof
