// Parses Tiled's XML or JSON files into one JSON form, so that one importer reads both.
#pragma once

#include "formats/tiles/editors/map_json.h"

namespace levelproof {

// Reads a map, tileset, template or list of types. XML gets the structure of Tiled's JSON, but its numbers and layer
// data stay strings. Throws an InputError without the file's name.
[[nodiscard]] MapJson parse_tiled(const std::string& bytes, const std::filesystem::path& file);

}  // namespace levelproof
