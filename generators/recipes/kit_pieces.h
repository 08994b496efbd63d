// Provides the modular pieces of the `kit` stage. Each is modelled for a plate (a square cell) centred on its origin. A
// wall or a door stands on the -z side, and a corner or a junction between that and the -x side.
#pragma once

#include <filesystem>

#include "level/scene.h"

namespace levelproof::stages {

// A corner is where two walls of a plate meet, and a junction where two open sides do.
enum class PieceRole : std::uint8_t { Floor, Ceiling, Wall, Door, Corner, Junction };
// A door piece is named `doorway` in the level, because a node named `door` would be read as a marker.
inline constexpr std::array<std::string_view, 6> piece_names{"floor",   "ceiling", "wall",
                                                             "doorway", "corner",  "junction"};

// A node and its descendants, with its origin at 0. Parents are indices into the same list.
using KitPiece = std::vector<SceneNode>;

struct PieceKit {
  double plate_size = 0;  // m
  std::vector<Material> materials{};
  std::map<PieceRole, std::vector<KitPiece>> variants{};
};

[[nodiscard]] PieceKit built_in_kit(double plate_size);
// Throws InputError.
[[nodiscard]] PieceKit read_kit(const std::filesystem::path& file);

}  // namespace levelproof::stages
