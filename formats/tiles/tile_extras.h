// Reads the properties of a tile map's layers, tiles and objects as the extras of a glTF node.
#pragma once

#include "level/naming/grid_words.h"
#include "level/scene.h"

namespace levelproof {

// Where the editor's pixels lie among the cells.
struct PixelFrame {
  Vec3 cell_size{1, 0, 1};  // pixels
  Vec3 origin{};            // cells
  bool is_side_view = false;
};

// Whether the property names other objects, or a way, and so is no link between a door and its switch.
[[nodiscard]] bool is_naming_extra(std::string_view key);
// Adds to the reading those of the properties that are extras, and that it does not have yet.
[[nodiscard]] Reading with_extras(Reading reading, const PropertyTexts& properties);
// Lengths become cells. An invalid value is kept in `invalid_values`.
[[nodiscard]] NodeExtras extras_in(const PropertyTexts& properties, const PixelFrame& frame);
// A spawn or a door stays where it is, and its `path` and `speed` are the game's own affair.
[[nodiscard]] bool may_move(const std::string& meaning);
// Whether its `path` is made of numbers. A game may keep a file's name there.
[[nodiscard]] bool states_a_path(const PropertyTexts& properties);

}  // namespace levelproof
