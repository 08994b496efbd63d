#include "formats/tiles/side_view.h"

#include <fmt/format.h>

#include "core/polygon_2d.h"
#include "core/text.h"
#include "formats/tiles/side_shapes.h"
#include "level/naming/naming.h"
#include "level/naming/node_tree.h"

namespace levelproof {
namespace {

// Maps that are seen from above have some of these too, so one of them is never enough.
constexpr std::array<std::string_view, 15> side_words{"platform",  "ladder", "oneway",    "sky",      "parallax",
                                                      "cloud",     "slope",  "climbable", "solidtop", "jumpthrough",
                                                      "semisolid", "spring", "gravity",   "rope",     "jumpthru"};
constexpr std::array<std::string_view, 5> side_genres{"platformer", "sidescroller", "sidescrolling", "sideview",
                                                      "side"};
constexpr std::array<std::string_view, 6> view_keys{"view", "perspective", "genre", "type", "mode", "camera"};

// Whether the name has the word, in the singular or the plural, whole or split in two.
bool mentions(const std::vector<std::string>& words, std::string_view wanted) {
  for (std::size_t i = 0; i < words.size(); ++i) {
    const bool is_plural = words[i].ends_with('s') && words[i].substr(0, words[i].size() - 1) == wanted;
    if (words[i] == wanted || is_plural || (i > 0 && words[i - 1] + words[i] == wanted)) return true;
  }
  return false;
}

bool is_nought(const std::string& value) {
  return !value.empty() && (value == "false" || value.find_first_not_of("0., ") == std::string::npos);
}

void add_line(const Vec3& from, const Vec3& to, CellMask& solid) {
  const CellRect& area = solid.area();
  const int steps = static_cast<int>(std::min<double>(2 * distance(from, to), 2.0 * (area.columns + area.rows))) + 1;
  for (int step = 0; step < steps; ++step) {
    const Vec3 point = lerp(from, to, (step + 0.5) / steps);
    solid.set(static_cast<int>(std::floor(point.x)), static_cast<int>(std::floor(point.z)));
  }
}

// Fills the cells whose middles the outline encloses. One that is thinner than a cell fills those along its middle.
void add_outline(const Outline2d& outline, CellMask& solid) {
  Box bounds;
  for (const Vec3& point : outline) bounds.add(point);
  const Vec3 size = bounds.size();
  if (size.x < 1 || size.z < 1) {
    const Vec3 half = size.x < size.z ? Vec3{0, 0, size.z / 2} : Vec3{size.x / 2, 0, 0};
    return add_line(bounds.centre() - half, bounds.centre() + half, solid);
  }
  const CellRect cells = cells_under(bounds.clipped_to(box_over(solid.area())));
  for (int row = cells.row; row < cells.end_row(); ++row) {
    std::vector<int> crossings;
    for_each_side(outline, [&](const Vec3& from, const Vec3& to) {
      if ((from.z <= row + 0.5) != (to.z <= row + 0.5))
        crossings.push_back(static_cast<int>(std::lround(lerp(from, to, (row + 0.5 - from.z) / (to.z - from.z)).x)));
    });
    std::ranges::sort(crossings);
    for (std::size_t i = 1; i < crossings.size(); i += 2)
      solid.fill({crossings[i - 1], row, crossings[i] - crossings[i - 1], 1});
  }
}

CellMask solid_cells_of(const Grid& grid) {
  CellMask solid = grid.walls;
  for (const Outline2d& outline : grid.obstacles) add_outline(outline, solid);
  for (const std::vector<Vec3>& line : grid.fences) {
    for (std::size_t i = 1; i < line.size(); ++i) add_line(line[i - 1], line[i], solid);
  }
  return solid;
}

CellMask shrunk(CellMask cells, int factor) {
  if (factor == 1) return cells;
  CellMask small({0, 0, cells.area().columns / factor, cells.area().rows / factor});
  for (int row = 0; row < small.area().rows; ++row) {
    for (int column = 0; column < small.area().columns; ++column)
      small.set(column, row, cells.has(column * factor, row * factor));
  }
  return small;
}

// The middle of its lowest cell.
Vec3 foot_of(const GridEntity& thing) {
  Vec3 foot = thing.node.origin.value_or(Vec3{});
  for (const Outline2d& outline : thing.outlines) {
    for (const Vec3& point : outline) foot.z = std::max(foot.z, point.z - 0.5);
  }
  return foot;
}

std::vector<ViewSign> shape_signs_of(const Grid& grid, int cell_size) {
  std::vector<Vec3> ends;
  std::vector<Vec3> pickups;
  for (const GridEntity& thing : grid.things) {
    const std::optional<Marker> marker = read_name(role_or_name_of(thing.node), {}).marker;
    if (!marker || marker->body != player_body) continue;
    if (marker->kind == MarkerKind::Spawn || marker->kind == MarkerKind::Goal)
      ends.push_back(foot_of(thing) / cell_size);
    if (marker->kind == MarkerKind::Key || marker->kind == MarkerKind::Item)
      pickups.push_back(foot_of(thing) / cell_size);
  }
  return side_view_shapes(shrunk(solid_cells_of(grid), cell_size), ends, pickups);
}

ViewSign word_sign(const ViewClues& clues) {
  if (clues.words.empty()) return {};
  std::vector<std::string> places;
  for (const auto& entry : clues.words) {
    if (std::ranges::count(places, entry.second) == 0) places.push_back(entry.second);
  }
  return {std::min(static_cast<int>(clues.words.size()) + 1, decisive_view_weight),
          fmt::format("it has {}", fmt::join(places, ", "))};
}

}  // namespace

void ViewClues::add_name(std::string_view name, std::string_view owner) {
  if (name.empty()) return;
  const std::vector<std::string> parts = words_in_name(name);
  for (const std::string_view word : side_words) {
    if (mentions(parts, word)) words.try_emplace(std::string(word), fmt::format("{} '{}'", owner, printable(name)));
  }
}

void ViewClues::add(const Labels& labels, std::string_view owner) {
  add_name(labels.name, owner);
  add_name(labels.kind, "the class");
  for (const std::string& tag : labels.tags) add_name(tag, "the tag");
  for (const auto& [key, value] : labels.properties) {
    // On a door or a link, `one_way` is a setting of ours.
    if (!is_nought(value) && (key != "oneway" || marker_reading(labels).meaning.empty())) add_name(key, "the property");
  }
}

void ViewClues::add_map(const Labels& labels) {
  const auto add_view = [&](const std::string& value, const std::string& place) {
    if (std::ranges::count(side_genres, normalized_name(value)) > 0)
      statement = fmt::format("{} is '{}'", place, value);
    is_from_above = is_from_above || normalized_name(value) == "topdown";
  };
  add_view(labels.kind, "its class");
  for (const auto& [key, value] : labels.properties) {
    if (key.find("gravity") != std::string::npos && !is_nought(value))
      statement = fmt::format("it has the property '{}'", key);
    if (std::ranges::count(view_keys, key) > 0) add_view(value, fmt::format("its property '{}'", key));
    if (labels.flag(key) == true) add_view(key, "one of its properties");
  }
}

std::string why_side_view(const Grid& grid, const ViewClues& clues) {
  if (clues.is_from_above) return {};
  std::vector<ViewSign> signs = shape_signs_of(grid, clues.cell_size);
  signs.push_back(word_sign(clues));
  std::vector<std::string> clauses;
  if (!clues.statement.empty()) clauses.push_back(clues.statement);
  int weight = 0;
  for (const ViewSign& sign : signs) {
    weight += sign.weight;
    if (sign.weight > 0) clauses.push_back(sign.clause);
  }
  if (weight < decisive_view_weight && clues.statement.empty()) return {};
  return fmt::format("{}", fmt::join(clauses, "; "));
}

}  // namespace levelproof
