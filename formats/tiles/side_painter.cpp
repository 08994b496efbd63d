// The part of GridPainter that makes the slopes, one-way platforms and guesses of a side view.
#include <fmt/core.h>

#include "formats/tiles/grid_painter.h"
#include "formats/tiles/side_cells.h"

namespace levelproof {
namespace {

Doubt side_doubt(const std::string& subject, std::string message) {
  return {.subject = subject, .message = std::move(message), .kind = DoubtKind::Ambiguous};
}

std::string legend_advice(const Reading& reading, std::string_view one, std::string_view other) {
  return fmt::format(R"(add "{}" = "{}" or "{}" to [grid.legend] in the profile)", reading.label, one, other);
}

SlopeWay way_of(std::string_view meaning) {
  if (meaning == slope_meaning) return SlopeWay::Unknown;
  return meaning == slope_up_meaning ? SlopeWay::Up : SlopeWay::Down;
}

}  // namespace

// A hazard or a slope takes the place of a wall in its cell, which would hide it. A ladder leads through a one-way
// platform, and also down.
void GridPainter::clear_cells_for(const Ink& ink) {
  const std::string& meaning = ink.reading.meaning;
  if (ink.cells.empty()) return;
  if (is_slope_meaning(meaning) || read_name(meaning, {}).volume == VolumeKind::Kill) {
    for (const auto& [row, column] : ink.cells) grid_.walls.set(column, row, false);
  } else if (meaning == ladder_meaning) {
    const CellMask ladders = ink.mask(grid_.walls.area());
    for (Ink& other : inks_) {
      if (other.reading.meaning == one_way_meaning)
        std::erase_if(other.cells, [&](const GridCell& cell) { return ladders.has(cell.second, cell.first); });
    }
  }
}

std::vector<Outline2d> GridPainter::boards_of(const Ink& ink) const {
  std::vector<Outline2d> boards = ink.obstacles;
  for (const CellRect& run : runs_of(ink.mask(grid_.walls.area()))) boards.push_back(board_outline(run));
  for (const std::vector<Vec3>& line : ink.fences) std::ranges::move(board_outlines(line), std::back_inserter(boards));
  return boards;
}

void GridPainter::shape_side_cells() {
  for (Ink& ink : inks_) {
    knows_walls_ = knows_walls_ || (counts(ink) && (ink.reading.is_ground || ink.reading.meaning == platform_meaning));
    if (!ink.reading.is_ground || !counts(ink)) continue;
    ink.add_to(grid_);
    ink.cells.clear();
    ink.reading.is_guess = false;
  }
  for (const Ink& ink : inks_) clear_cells_for(ink);
  // A slope may be drawn with tiles of several kinds.
  for (const std::string_view meaning : {slope_meaning, slope_up_meaning, slope_down_meaning}) {
    Grid slopes(grid_.walls.area());
    for (const Ink& ink : inks_) {
      if (ink.reading.meaning == meaning) ink.add_to(slopes);
    }
    std::ranges::move(slope_outlines(slopes.walls, way_of(meaning), grid_.walls), std::back_inserter(grid_.obstacles));
    std::ranges::move(slopes.obstacles, std::back_inserter(grid_.obstacles));
    std::ranges::move(slopes.fences, std::back_inserter(grid_.fences));
  }
  for (const Ink& ink : inks_) {
    if (ink.reading.meaning == one_way_meaning) std::ranges::move(boards_of(ink), std::back_inserter(grid_.one_ways));
  }
}

// The other reading has boards in place of the walls.
void GridPainter::add_platform_guess(Scene& scene, const Ink& ink) const {
  Grid solid(grid_.walls.area());
  ink.add_to(solid);
  const Reading& reading = ink.reading;
  Guess& guess = scene.guesses.emplace_back();
  guess.doubt =
      side_doubt(reading.label, fmt::format("the platforms that are {} were taken for walls, but may be one-way; {}",
                                            reading.rule, legend_advice(reading, wall_meaning, one_way_meaning)));
  const auto add = [&](Mesh mesh) {
    mesh.name = "platforms";
    guess.meshes.push_back(static_cast<int>(scene.meshes.size()));
    scene.meshes.push_back(std::move(mesh));
  };
  add({.shape = extrude_walls(solid, form_), .material = wall_material, .category = "wall"});
  const auto [low, high] = extrusion_of(form_);
  for (const Outline2d& board : boards_of(ink)) {
    add({.shape = extrude_outline(board, low, high),
         .drawn = false,
         .surface = {false, false, false},
         .rule = "the other reading of a platform",
         .is_one_way = true});
  }
}

void GridPainter::add_side_guesses(Scene& scene) const {
  const auto [low, high] = extrusion_of(form_);
  for (const Ink& ink : inks_) {
    const Reading& reading = ink.reading;
    if (!counts(ink)) continue;
    if (reading.meaning == platform_meaning) add_platform_guess(scene, ink);
    if (reading.meaning == carrier_meaning) {
      Doubt doubt = side_doubt(
          reading.label,
          fmt::format(
              R"(the lifts or springs that are {} are not played, and may open a way; make each a solid object with a `path`, or give it a `launch`, or if they open none, add "{}" = "air" to [grid.legend] in the profile)",
              reading.rule, reading.label));
      doubt.kind = DoubtKind::Unsupported;
      // The map does not say where they lead, so at best they lead anywhere.
      const Shape anywhere = box_shape(box_over(grid_.walls.area(), low, high));
      scene.easings.push_back({.doubt = doubt, .other_volumes = {{"anywhere", VolumeKind::Ladder, anywhere}}});
    }
  }
}

}  // namespace levelproof
