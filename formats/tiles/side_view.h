// Tells whether a flat map looks like a side view, by the words in it and by its shape.
#pragma once

#include "formats/tiles/grid.h"
#include "level/naming/grid_words.h"

namespace levelproof {

// What the names and properties in a map say of its view.
struct ViewClues {
  bool is_from_above = false;
  std::string statement{};                     // one that leaves little doubt, such as a gravity
  std::map<std::string, std::string> words{};  // those that side views use, each with where it was first found
  int cell_size = 1;  // how many of the grid's cells a drawn cell is wide, in an enlarged picture

  // `owner` is such as "the layer".
  void add_name(std::string_view name, std::string_view owner);
  void add(const Labels& labels, std::string_view owner);
  // The class and the properties of the whole map.
  void add_map(const Labels& labels);
};

// The signs of a side view, as clauses. Empty if the map has too few.
[[nodiscard]] std::string why_side_view(const Grid& grid, const ViewClues& clues);

}  // namespace levelproof
