#pragma once

#include "level/scene.h"

namespace levelproof {

// What `load_level` reads, before names are given any meaning. Throws an InputError that gives the cause alone.
[[nodiscard]] Scene read_scene(const std::filesystem::path& file, const ImportOptions& options);

}  // namespace levelproof
