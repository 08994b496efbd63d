#pragma once

#include "level/scene.h"

namespace levelproof {

// As `assemble_level`, for a scene that was read from `file`.
[[nodiscard]] Level assemble_file(Scene scene, const std::filesystem::path& file, const ImportOptions& options);

}  // namespace levelproof
