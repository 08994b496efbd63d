// The other files that a glTF refers to.
#pragma once

#include <filesystem>
#include <vector>

namespace levelproof {

// The buffers of a .gltf file, relative to its folder. None for any other file, or for one that cannot be read.
[[nodiscard]] std::vector<std::filesystem::path> buffer_files_of(const std::filesystem::path& file);

}  // namespace levelproof
