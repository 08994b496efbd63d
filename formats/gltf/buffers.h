#pragma once

#include <nlohmann/json_fwd.hpp>

#include "formats/gltf/document.h"

namespace levelproof {

// The data of a document's `buffers`: from a GLB's binary chunk, a data URI, or a file that the level may refer to.
// One that only holds the place of what meshopt has packed stays empty.
[[nodiscard]] std::vector<tinygltf::Buffer> read_buffers(const nlohmann::json& list, std::string_view binary_chunk,
                                                         const LevelSource& source);

}  // namespace levelproof
