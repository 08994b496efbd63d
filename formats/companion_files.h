// Lists the other files that a level depends on, so that a batch can track them along with the level.
#pragma once

#include <filesystem>
#include <vector>

namespace levelproof {

// Returns the sidecar, the buffers of a .gltf, and the tilesets, templates, levels and project of a tile map,
// relative to the level's folder. The level is not loaded, and nothing is thrown if it cannot be read.
[[nodiscard]] std::vector<std::filesystem::path> companion_files_of(const std::filesystem::path& file);

}  // namespace levelproof
