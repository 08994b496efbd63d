// Reads the animations and the joints of a Collada document. Assimp takes quadratic time over animations and crashes on
// some, so it gets none.
#pragma once

#include <pugixml.hpp>

#include "formats/assimp/assimp_rig.h"

namespace levelproof {

// `elements` are all those of the document. `transforms` is by the nodes' IDs, and `has_morph_weights` is whether
// a channel may animate one.
[[nodiscard]] FileMotion read_collada_motion(const std::vector<pugi::xml_node>& elements);

// A skin names its joints by SIDs, which hold only within its skeleton, or by IDs. Assimp takes the first node of the
// whole scene with that SID. So each joint's name becomes the value of `labels` for its own node.
void label_joints(const std::vector<pugi::xml_node>& elements, const std::map<pugi::xml_node, std::string>& labels);

}  // namespace levelproof
