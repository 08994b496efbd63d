// Applies a Collada document's morph controllers to its geometry. Assimp refuses most of them, and loses their weights.
#pragma once

#include <pugixml.hpp>

#include "formats/assimp/assimp_rig.h"

namespace levelproof {

// Moves each base mesh's vertices by the default weights, and removes the controllers, which makes `elements` invalid.
// If the motion has morph weights, it gets the meshes' `morph_offsets`. Throws InputError.
void apply_morphs(const std::vector<pugi::xml_node>& elements, FileMotion& motion);

}  // namespace levelproof
