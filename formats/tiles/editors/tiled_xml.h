#pragma once

#include "formats/tiles/editors/map_json.h"

namespace levelproof {

// A map, tileset or template of Tiled, from XML or JSON. XML is given the form that Tiled's JSON has, but its numbers
// stay text, and so does the data of a layer. Throws an InputError that gives the cause alone.
[[nodiscard]] MapJson parse_tiled(const std::string& bytes);

}  // namespace levelproof
