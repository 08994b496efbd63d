// Lists the parts of a scene that have a second likely reading, each with what that reading would change in the level.
#pragma once

#include "level/naming/marker_meshes.h"
#include "level/naming/node_volumes.h"

namespace levelproof {

// What the assembler made of the nodes that are markers or volumes.
struct NamedNodes {
  std::map<int, std::pair<int, MarkerModel>> markers{};  // by node; with the index into Level::markers
  std::map<int, NodeVolumes> volumes{};                  // by node
};

// Fills `level.guesses`, and adds a doubt for each hazard that has no shape. The shapes of the level's meshes must
// still be in the nodes. A mesh that only the other reading has is added, neither drawn nor solid.
void add_guesses(const SceneRoles& roles, const NamedNodes& named, const ImportOptions& options, Level& level);

}  // namespace levelproof
