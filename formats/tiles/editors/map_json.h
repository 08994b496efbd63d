// Parses the JSON of Tiled and LDtk, and reads its members with type checks. The .cpp also detects which format a .json
// level is in.
#pragma once

#include <nlohmann/json.hpp>

#include "core/text.h"
#include "formats/importers.h"

namespace levelproof {

using MapJson = nlohmann::json;

// All of these throw an InputError without the file's name.
[[nodiscard]] MapJson parse_map_json(const std::string& text);

// Null where the member is missing, or its owner is no object.
[[nodiscard]] const MapJson& member(const MapJson& owner, const char* key);
// Empty where it is missing. A null is refused.
[[nodiscard]] const MapJson& list_in(const MapJson& owner, const char* key);
// The first item whose member `key` has the value, or null.
[[nodiscard]] const MapJson& item_with(const MapJson& list, const char* key, const MapJson& value);
// Text that is a number counts as one, as in XML. A null is refused, and so is a missing member
// that has no fallback.
[[nodiscard]] double number_in(const MapJson& owner, const char* key, std::optional<double> fallback = {});
[[nodiscard]] double size_in(const MapJson& owner, const char* key);
// A whole number from 0 to the furthest cell.
[[nodiscard]] int count_in(const MapJson& owner, const char* key);
// Converts a string, number or boolean to text. Anything else gives an empty string.
[[nodiscard]] std::string text_of_value(const MapJson& value);
[[nodiscard]] std::string text_in(const MapJson& owner, const char* key);
// A value as a message shows it.
[[nodiscard]] std::string quoted_value(const MapJson& value);

[[nodiscard]] Scene tiled_scene(const MapJson& map, const LevelSource& source);
[[nodiscard]] Scene ldtk_scene(const MapJson& project, const LevelSource& source);

}  // namespace levelproof
