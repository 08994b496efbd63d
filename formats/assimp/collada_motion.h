// Reads what moves in a Collada document. Assimp takes quadratic time over animations, crashes on some, and loses the
// weights of morph targets, so it gets none of that.
#pragma once

#include <pugixml.hpp>

#include "formats/assimp/assimp_rig.h"

namespace levelproof {

// `elements` are all those of the document. `transforms` is by the nodes' IDs.
[[nodiscard]] FileMotion read_collada_motion(const std::vector<pugi::xml_node>& elements);

// A skin names its joints by SIDs, which hold only within its skeleton, or by IDs. Assimp takes the first node of the
// whole scene with that SID. So each joint's name becomes the value of `labels` for its own node.
void label_joints(const std::vector<pugi::xml_node>& elements, const std::map<pugi::xml_node, std::string>& labels);

}  // namespace levelproof
