// Loads a navmesh that is shipped in a separate file from its level.
#pragma once

#include "level/level.h"

namespace levelproof {

// If the rules name such a file, its meshes replace the level's navmesh. Throws InputError.
void add_navmesh_file(Level& level, const std::filesystem::path& level_file, const ImportOptions& options);

}  // namespace levelproof
