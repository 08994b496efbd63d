#pragma once

#include <functional>

#include "level/scene.h"

namespace levelproof {

// Adds markers and settings from outside the file, before names are read. The scene is by then in the level's space,
// and the frame is that of the user's coordinates.
using Annotate = std::function<void(Scene&, const Frame&)>;

// As `assemble_level`, for a scene that was read from `file`.
[[nodiscard]] Level assemble_file(Scene scene, const std::filesystem::path& file, const ImportOptions& options,
                                  const Annotate& annotate);

}  // namespace levelproof
