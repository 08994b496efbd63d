// The pieces that modular levels are put together from. Each is modelled for a plate whose middle is its origin. A wall
// or a door stands on the side towards -z, and a corner or a junction between that side and the one towards -x.
#pragma once

#include <filesystem>

#include "level/scene.h"

namespace levelproof::stages {

// A corner is where two walls of a plate meet, and a junction where two open sides do.
enum class PieceRole : std::uint8_t { Floor, Ceiling, Wall, Door, Corner, Junction };
// In a level, a door piece is no `door`, which would be a marker.
inline constexpr std::array<std::string_view, 6> piece_names{"floor",   "ceiling", "wall",
                                                             "doorway", "corner",  "junction"};

// A node and those that hang from it, with its origin at 0. Parents are indices into the same list.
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
