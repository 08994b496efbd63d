// The other files that a glTF refers to.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace levelproof {

// With each `%20` and the like spelled out.
[[nodiscard]] std::string path_in_uri(std::string_view uri);

// The buffers of a .gltf file, relative to its folder. None for any other file, or for one that cannot be read.
[[nodiscard]] std::vector<std::filesystem::path> buffer_files_of(const std::filesystem::path& file);

}  // namespace levelproof
