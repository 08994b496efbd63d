// Loads a glTF document's buffers from a GLB's binary chunk, a data URI, or a file that the level may refer to.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "formats/gltf/document.h"

namespace levelproof {

// `list` is the document's `buffers`. A meshopt fallback buffer, which is only a placeholder, stays empty.
[[nodiscard]] std::vector<tinygltf::Buffer> read_buffers(const nlohmann::json& list, std::string_view binary_chunk,
                                                         const LevelSource& source);

}  // namespace levelproof
