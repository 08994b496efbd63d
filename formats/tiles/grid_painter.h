// Collects a tile map's walls and markers for its importer, and builds a scene with notes on which rule made what.
#pragma once

#include <set>

#include "formats/importers.h"
#include "formats/tiles/grid.h"
#include "formats/tiles/side_view.h"
#include "formats/tiles/tile_extras.h"

namespace levelproof {

// The profile's grid form. A scale that is given for the level replaces its cell size.
[[nodiscard]] GridForm grid_form_of(const LevelSource& source);

class GridPainter {
 public:
  GridPainter(const CellRect& area, const LevelSource& source);

  // An ink is the ID of a meaning and its rule. Asking for a wall ink marks the walls as recognised, even if unused.
  [[nodiscard]] int ink_for(Reading reading);
  // Floor never paints over anything.
  void paint(int ink, int column, int row);
  void paint(int ink, const Box& box);
  void add_obstacle(int ink, Outline2d outline);
  void add_fence(int ink, std::vector<Vec3> line);
  // Erases from the cells of these points what has been painted so far, and is covered.
  void cover(const std::vector<Vec3>& points, Cover cover);
  // Without an ink, the entity is only a named position.
  void add_entity(std::optional<int> ink, GridEntity thing);
  // The same for a tile, which has the extras of its ink.
  void add_tile_entity(int ink, GridEntity thing);
  void name_wall(MergedObject object) { grid_.named_walls.push_back(std::move(object)); }
  void add_note(std::string note) { notes_.push_back(std::move(note)); }
  // About something that is not played as the map says.
  void add_doubt(const std::string& subject, std::string message);
  void set_pixels_of_cell(const Vec3& size) { pixels_.cell_size = size; }
  // The line that would settle what the inks that are guesses mean.
  void settle_guesses_by(std::string line) { guess_advice_ = std::move(line); }
  // In a picture, adjacent cells of a marker are one marker.
  void join_marker_cells() { joins_marker_cells_ = true; }
  void trust_walls() { knows_walls_ = true; }
  // The map says what collides, so nothing is a wall by its looks.
  void trust_collisions() { knows_collisions_ = true; }

  [[nodiscard]] CellMask& walls() { return grid_.walls; }
  // Of the keys or the doors that have been painted.
  [[nodiscard]] std::set<std::string> ids_of(MarkerKind kind) const;
  [[nodiscard]] ViewClues& view_clues() { return view_clues_; }
  [[nodiscard]] const std::map<std::string, std::string>& name_patterns() const { return name_patterns_; }
  [[nodiscard]] const std::vector<NodeChange>& changes() const { return changes_; }
  [[nodiscard]] const PixelFrame& pixels() const { return pixels_; }
  [[nodiscard]] const GridRules& rules() const { return rules_; }

  [[nodiscard]] Scene raise();

 private:
  using GridCell = std::pair<int, int>;  // row and column, so that cells sort in reading order

  struct Ink {
    Reading reading;
    bool is_wall;  // or something else that is solid
    bool is_floor;
    std::int64_t uses = 0;
    std::vector<GridCell> cells{};  // empty for floor, and for plain walls
    // Only of what is solid, but no plain wall.
    std::vector<Outline2d> obstacles{};
    std::vector<std::vector<Vec3>> fences{};
    std::optional<std::size_t> hurt{};  // the entity that holds its tiles which lie off the cells

    // It is painted straight into the grid.
    [[nodiscard]] bool is_plain_wall() const { return reading.meaning == wall_meaning && !reading.is_guess; }
    [[nodiscard]] CellMask mask(const CellRect& area) const;
    void add_to(Grid& grid) const;
  };

  [[nodiscard]] NodeExtras extras_of(const Reading& reading) const;
  void join_doorways();
  void yield_loose_names(MarkerKind kind, Looseness least);
  void add_markers(const Ink& ink);
  [[nodiscard]] Outline2d door_outline(const CellRect& cells) const;
  [[nodiscard]] std::vector<Outline2d> outlines_of(const std::vector<CellRect>& patch, const std::string& role) const;
  void free_markers_from_scenery();
  void add_guess(Scene& scene, std::span<const Ink* const> inks) const;
  void add_deadly_guess(Scene& scene, const Reading& reading) const;
  void add_guesses(Scene& scene) const;
  void add_import_notes(Scene& scene) const;
  [[nodiscard]] bool counts(const Ink& ink) const {
    return ink.uses > 0 && !(ink.reading.is_by_looks && knows_collisions_);
  }

  // These are for side views, and are in side_painter.cpp.
  void shape_side_cells();
  void clear_cells_for(const Ink& ink);
  [[nodiscard]] std::vector<Outline2d> boards_of(const Ink& ink) const;
  void add_platform_guess(Scene& scene, const Ink& ink) const;
  void add_side_guesses(Scene& scene) const;

  const GridRules& rules_;
  const std::map<std::string, std::string>& name_patterns_;
  const std::vector<NodeChange>& changes_;
  GridForm form_;
  PixelFrame pixels_;
  Grid grid_;
  std::string guess_advice_;
  ViewClues view_clues_;
  std::vector<Ink> inks_;
  std::map<std::tuple<std::string, std::string, PropertyTexts>, int> ink_numbers_;
  std::vector<std::string> notes_;
  std::vector<Doubt> doubts_;
  double marker_cells_ = 0;
  double thing_count_ = 0;
  double obstacle_triangles_ = 0;
  bool joins_marker_cells_ = false;
  bool knows_collisions_ = false;
  bool knows_walls_;
};

}  // namespace levelproof
