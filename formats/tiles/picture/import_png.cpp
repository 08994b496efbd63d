// Imports a PNG: a drawing of a maze or a floor plan as a grid with a cell for each pixel, and any other as a height
// map.
#include <fmt/format.h>

#include <numeric>

#include "core/text.h"
#include "formats/heightmap/heightmap.h"
#include "formats/tiles/grid_painter.h"
#include "formats/tiles/picture/palette.h"

namespace levelproof {
namespace {

// Lines and scattered obstacles cover less of a picture than this, and the passages of a maze more.
constexpr double most_line_share = 0.3;
// Of a rectangle's rim: a frame has few gaps, and an outer wall hardly any.
constexpr double least_frame_share = 0.75;
constexpr double least_outer_wall_share = 0.9;
constexpr int fewest_blocks_across = 5;

// Where one colour lies.
struct Patch {
  Box bounds{};
  double pixels = 0;

  [[nodiscard]] CellRect cells() const { return cells_under(bounds); }
};

std::vector<Patch> patches_of(const Drawing& drawing) {
  std::vector<Patch> patches(drawing.colours.size());
  for (int row = 0; row < drawing.rows; ++row) {
    for (int column = 0; column < drawing.columns; ++column) {
      Patch& patch = patches[drawing.at(column, row)];
      patch.bounds.add(box_over({column, row, 1, 1}));
      ++patch.pixels;
    }
  }
  return patches;
}

double rim_share(const Drawing& drawing, const CellRect& cells, int colour) {
  double count = 0;
  for (int column = cells.column; column < cells.end_column(); ++column) {
    for (const int row : {cells.row, cells.end_row() - 1}) count += drawing.at(column, row) == colour ? 1 : 0;
  }
  for (int row = cells.row; row < cells.end_row(); ++row) {
    for (const int column : {cells.column, cells.end_column() - 1}) count += drawing.at(column, row) == colour ? 1 : 0;
  }
  return count / (2.0 * (cells.columns + cells.rows));
}

// The side of the squares, in pixels, of which the main colours of an enlarged picture are made.
int block_size_of(const Drawing& drawing) {
  int size = std::gcd(drawing.columns, drawing.rows);
  for (int row = 0; row < drawing.rows && size > 1; ++row) {
    for (int column = 0; column < drawing.columns; ++column) {
      const int colour = drawing.at(column, row);
      if (column > 0 && colour + drawing.at(column - 1, row) == 1) size = std::gcd(size, column);
      if (row > 0 && colour + drawing.at(column, row - 1) == 1) size = std::gcd(size, row);
    }
  }
  return std::max(drawing.columns, drawing.rows) >= fewest_blocks_across * size ? size : 1;
}

// The meanings that the profile gives to colours.
std::map<std::string, std::string> colour_legend_of(const GridRules& rules) {
  std::map<std::string, std::string> legend;
  for (const auto& [key, meaning] : rules.legend) legend[lower_case(key)] = meaning;
  for (const std::string& wall : rules.walls.value_or(std::vector<std::string>()))
    legend[lower_case(wall)] = wall_meaning;
  return legend;
}

class DrawingReader {
 public:
  DrawingReader(const Drawing& drawing, const LevelSource& source)
      : drawing_(drawing),
        source_(source),
        whole_{0, 0, drawing.columns, drawing.rows},
        patches_(patches_of(drawing)),
        block_(block_size_of(drawing)) {
    const std::map<std::string, std::string> legend = colour_legend_of(source.rules.grid);
    for (const DrawnColour& colour : drawing.colours) {
      const auto stated = legend.find(colour.name);
      readings_.push_back({stated == legend.end() ? "" : stated->second, fmt::format("the colour {}", colour.name)});
    }
  }

  Scene run() {
    const bool is_stated =
        std::ranges::any_of(readings_, [](const Reading& read) { return read.meaning == wall_meaning; });
    read_main_colours(is_stated);
    read_other_colours(is_stated && source_.rules.grid.walls);
    const bool is_scaled = block_ > 1 && !source_.scale && !source_.rules.given.contains({"grid", "cell_size"});
    LevelSource scaled = source_;
    if (is_scaled) scaled.scale = source_.rules.grid.form.cell_size / block_;
    GridPainter painter(whole_, scaled);
    paint(painter);
    if (!is_stated) close_margin(painter);
    painter.view_clues().cell_size = block_;
    painter.add_note(
        fmt::format("the picture is read as a flat map, and positions are in its pixels{}; to read it as a "
                    "height map, set heightmap.height",
                    is_scaled ? fmt::format(", of which {} make a cell of the drawing", block_) : ""));
    painter.settle_guesses_by(
        fmt::format(R"(list every colour that is a wall, as in grid.walls = ["{}"])", drawing_.colours[wall_].name));
    Scene scene = painter.raise();
    if (!doubt_.empty()) {
      scene.doubts.push_back(
          {.message = fmt::format(R"(could not tell which colour is wall: {}; set grid.walls = ["{}"] or )"
                                  R"(["{}"], or heightmap.height if the picture is a height map)",
                                  doubt_, drawing_.colours[wall_].name, drawing_.colours[1 - wall_].name),
           .kind = DoubtKind::Ambiguous});
    }
    return scene;
  }

 private:
  [[nodiscard]] int margin_of(int colour) const {
    const CellRect cells = patches_[colour].cells();
    return std::min({cells.column, cells.row, whole_.columns - cells.end_column(), whole_.rows - cells.end_row()});
  }
  [[nodiscard]] bool is_sparse(int colour) const {
    return patches_[colour].pixels < most_line_share * (patches_[0].pixels + patches_[1].pixels);
  }
  [[nodiscard]] bool has_outer_wall(int colour) const {
    const CellRect cells = patches_[colour].cells();
    return std::min(cells.columns, cells.rows) >= fewest_blocks_across * block_ &&
           rim_share(drawing_, cells, colour) >= least_outer_wall_share;
  }

  // Ink is wall, and paper is floor. But a map is mostly framed by its walls.
  void guess_wall_colour() {
    const bool is_on_paper = is_sparse(0) || (has_outer_wall(0) && margin_of(0) > block_);
    if (drawing_.is_faint) {
      doubt_ = "its two colours hardly differ";
    } else if (rim_share(drawing_, whole_, 1) >= least_frame_share && !is_on_paper) {
      wall_ = 1;
      doubt_ = "walls are mostly the darker, but here the lighter frames the picture";
    } else if (is_sparse(1) && has_outer_wall(1)) {
      wall_ = 1;
      doubt_ = "walls are mostly the darker, but here the lighter is drawn in lines";
    }
  }

  void read_main_colours(bool is_stated) {
    if (readings_[0].meaning == floor_meaning || readings_[1].meaning == wall_meaning) wall_ = 1;
    if (readings_[0].meaning.empty() && readings_[1].meaning.empty() && !is_stated) guess_wall_colour();
    for (const int colour : {0, 1}) {
      if (readings_[colour].meaning.empty())
        readings_[colour].meaning =
            colour == wall_ && !(is_stated && source_.rules.grid.walls) ? wall_meaning : floor_meaning;
    }
  }

  // One compact spot that is not grey.
  [[nodiscard]] bool is_dot(std::size_t colour) const {
    const DrawnColour& drawn = drawing_.colours[colour];
    const Vec3 size = patches_[colour].bounds.size();
    return (drawn.red != drawn.green || drawn.green != drawn.blue) && 3 * patches_[colour].pixels >= size.x * size.z &&
           std::max(size.x, size.z) <= 3 * std::min(size.x, size.z) &&
           4 * std::max(size.x, size.z) <= std::max(whole_.columns, whole_.rows);
  }

  // Two dots are the ends of the route, and the verdict does not depend on which is which. Any other colour may be a
  // wall, unless the profile lists the walls.
  void read_other_colours(bool are_walls_listed) {
    std::vector<std::size_t> unread;
    for (std::size_t colour = 2; colour < readings_.size(); ++colour) {
      if (readings_[colour].meaning.empty()) unread.push_back(colour);
    }
    const auto is_end = [](const Reading& reading) { return reading.meaning == "spawn" || reading.meaning == "goal"; };
    std::vector<std::size_t> dots = unread;
    std::erase_if(dots, [&](std::size_t colour) { return !is_dot(colour); });
    if (dots.size() == 2 && std::ranges::none_of(readings_, is_end)) {
      std::ranges::stable_sort(
          dots, {}, [&](std::size_t dot) { return drawing_.colours[dot].red - drawing_.colours[dot].green; });
      readings_[dots[0]].meaning = "spawn";
      readings_[dots[1]].meaning = "goal";
    }
    for (const std::size_t colour : unread) {
      if (!readings_[colour].meaning.empty()) continue;
      readings_[colour].meaning = are_walls_listed ? floor_meaning : wall_meaning;
      readings_[colour].is_guess = !are_walls_listed;
    }
  }

  void paint(GridPainter& painter) const {
    std::vector<int> inks;
    inks.reserve(readings_.size());
    for (const Reading& reading : readings_) inks.push_back(painter.ink_for(reading));
    painter.trust_walls();
    painter.join_marker_cells();
    for (int row = 0; row < whole_.rows; ++row) {
      for (int column = 0; column < whole_.columns; ++column)
        painter.paint(inks[drawing_.at(column, row)], column, row);
    }
  }

  // The paper round a maze leads from its entrance to its exit, and may be no part of it. It is cut at each corner.
  void close_margin(GridPainter& painter) const {
    if (!has_outer_wall(wall_) || margin_of(wall_) == 0) return;
    const CellRect maze = patches_[wall_].cells();
    const int ink =
        painter.ink_for({.meaning = std::string(wall_meaning), .rule = "the margin's corners", .is_guess = true});
    for (int row = 0; row < whole_.rows; ++row) {
      for (int column = 0; column < whole_.columns; ++column) {
        if ((row <= maze.row || row >= maze.end_row() - 1) &&
            (column <= maze.column || column >= maze.end_column() - 1))
          painter.paint(ink, column, row);
      }
    }
  }

  const Drawing& drawing_;
  const LevelSource& source_;
  CellRect whole_;
  std::vector<Patch> patches_;
  int block_;
  std::vector<Reading> readings_;  // by colour
  int wall_ = 0;                   // of the two main colours
  std::string doubt_;
};

}  // namespace

Scene import_png(const LevelSource& source) {
  const PngPixels picture = decode_png(source.bytes);
  std::set<std::string> named;
  for (const auto& entry : colour_legend_of(source.rules.grid)) named.insert(entry.first);
  const std::optional<Drawing> drawing = asks_for_heightmap(source.rules) ? std::nullopt : drawing_in(picture, named);
  return drawing ? DrawingReader(*drawing, source).run() : heightmap_scene(picture, source);
}

}  // namespace levelproof
