// Reads LEVEL.levelproof.toml, a sidecar file that adds markers to a level whose own file cannot hold them.
#pragma once

#include <filesystem>

#include "formats/importers.h"

namespace levelproof {

// `a.glb.levelproof.toml` or, failing that, `a.levelproof.toml`, if there is one.
[[nodiscard]] std::optional<std::filesystem::path> sidecar_of(const std::filesystem::path& level_file);

// Those of the level's sidecar, if it has one. Throws InputError.
[[nodiscard]] std::vector<NodeChange> node_changes_for(const std::filesystem::path& level_file);

// The scene is in the level's space, and `frame` is that of the sidecar's positions. Throws InputError.
void apply_sidecar(const std::filesystem::path& sidecar, const Frame& frame, Scene& scene);

}  // namespace levelproof
