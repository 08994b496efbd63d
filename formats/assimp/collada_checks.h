// What Assimp would crash on in a Collada document, or leave out in silence.
#pragma once

#include <pugixml.hpp>
#include <vector>

#include "formats/importers.h"

namespace levelproof {

// Every element of the document, in its order. Throws an InputError if they are nested too deeply.
[[nodiscard]] std::vector<pugi::xml_node> elements_of(const pugi::xml_document& document);

// No two nodes may have one ID. Throws InputError.
void check_collada(const std::vector<pugi::xml_node>& elements, const LevelSource& source);

}  // namespace levelproof
