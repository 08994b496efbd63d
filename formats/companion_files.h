// The other files that are part of a level.
#pragma once

#include <filesystem>
#include <vector>

namespace levelproof {

// Its sidecar, the buffers of a .gltf, and the tilesets, templates and levels that a tile map names, relative to its
// folder. The level is not loaded, and nothing is thrown if it cannot be read.
[[nodiscard]] std::vector<std::filesystem::path> companion_files_of(const std::filesystem::path& file);

}  // namespace levelproof
