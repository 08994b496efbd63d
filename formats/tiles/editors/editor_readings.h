// Decides what a tile or an object of a Tiled or LDtk map is, from its own labels and those of its layer.
#pragma once

#include "formats/tiles/grid.h"
#include "level/naming/grid_words.h"

namespace levelproof {

// Positions are in cells.
struct GridObject {
  Labels labels{};
  Reading of_layer{};
  Vec3 position{};
  std::vector<Outline2d> outlines{};
  std::vector<std::vector<Vec3>> lines{};
  bool has_collision_shapes = false;  // the outlines are a tile's collision shapes, so by default it is a wall
  std::string id{};
  std::vector<std::string> refers_to{};  // the IDs of other objects
};

[[nodiscard]] bool is_kind(const std::string& meaning, MarkerKind kind);
[[nodiscard]] bool has_word(std::string_view name, std::initializer_list<std::string_view> wanted);
// The key that a door's properties name, or nothing.
[[nodiscard]] std::string lock_of(const Labels& labels);
// Whether a collision shape only reports contacts.
[[nodiscard]] bool is_sensor(const Labels& labels);

// A layer with the name of a spawn, a goal or a key makes one of each nameless object in it, or of its few tiles.
[[nodiscard]] Reading layer_marker_reading(const Labels& layer, std::size_t tile_count);
[[nodiscard]] Reading tile_reading(const Labels& tile, const Reading& of_layer, bool has_collision_shapes,
                                   const GridRules& rules);
[[nodiscard]] Reading reading_of(const GridObject& object, const GridRules& rules);

}  // namespace levelproof
