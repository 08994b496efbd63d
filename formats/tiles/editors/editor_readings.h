// Decides what a tile or an object of a Tiled or LDtk map is, from its own labels and those of its layer.
#pragma once

#include "formats/tiles/grid.h"
#include "formats/tiles/tile_extras.h"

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
  std::vector<std::string> refers_to{};               // the IDs of other objects
  bool is_among_enemies = false;                      // by the name of its layer
  std::map<std::string, std::vector<Vec3>> points{};  // by property: the places that it holds, from the object's own
  Vec3 corner{};                                      // of its level
};

// Its own properties that are extras, and else those of its layer.
[[nodiscard]] PropertyTexts extras_of(const GridObject& object);
// Whether it has a value for the extra, as text, a reference or points.
[[nodiscard]] bool has_extra(const GridObject& object, const std::string& key);
[[nodiscard]] bool has_path(const GridObject& object);
// A `Spring` or a `jump_pad` that says how it throws is a jump pad. Any other reading stays as it is.
[[nodiscard]] Reading as_jump_pad(const Labels& labels, Reading reading);

[[nodiscard]] bool is_kind(const std::string& meaning, MarkerKind kind);
[[nodiscard]] bool has_word(std::string_view name, std::initializer_list<std::string_view> wanted);
// The key that a door's properties name, or nothing.
[[nodiscard]] std::string lock_of(const Labels& labels);
[[nodiscard]] bool is_switch(const Labels& labels);
// Whether a collision shape only reports contacts.
[[nodiscard]] bool is_sensor(const Labels& labels);

// A layer with the name of a spawn, a goal or a key makes one of each nameless object in it, or of its few tiles.
[[nodiscard]] Reading layer_marker_reading(const Labels& layer, std::size_t tile_count);
// A guess from a layer's name, such as `Trees`. It does not hold for objects with a name or a class.
[[nodiscard]] Reading layer_reading_by_looks(const std::string& name, const GridRules& rules);
[[nodiscard]] Reading tile_reading(const Labels& tile, const Reading& of_layer, bool has_collision_shapes,
                                   const GridRules& rules);
[[nodiscard]] Reading reading_of(const GridObject& object, const GridRules& rules);
// The wall that a goal, a key or an item also is, if it collides. `meaning` is the marker's.
[[nodiscard]] Reading collider_reading(const Labels& labels, const std::string& meaning, bool has_collision_shapes,
                                       const GridRules& rules);
// The door that an object such as `Gate` or `RedGate` is, if something opens it.
[[nodiscard]] Reading gate_reading(const Labels& labels);
// The meanings of the keys that a chest holds, or that an enemy drops.
[[nodiscard]] std::vector<std::string> keys_held_by(const Labels& labels);

}  // namespace levelproof
