// Imports a file as a raw Scene, before its node names are interpreted as `load_level` would.
#pragma once

#include "level/scene.h"

namespace levelproof {

// Throws an InputError without the file's name, which the caller adds.
[[nodiscard]] Scene read_scene(const std::filesystem::path& file, const ImportOptions& options);

// As `load_level`. `inspect` gets the scene last before its names are interpreted, in the level's space.
[[nodiscard]] Level load_level(const std::filesystem::path& file, const ImportOptions& options,
                               const std::function<void(Scene&)>& inspect);

}  // namespace levelproof
