// Separates a chunk's ground from the props on it. It goes by size alone, since many files merge them into one mesh.
#pragma once

#include <functional>

#include "level/level.h"

namespace levelproof {

struct ChunkPiece {
  std::string name;
  Shape shape;
  Box bounds;
  bool is_large;  // it spans half of the chunk, or more
};

// Of the meshes that `counts` takes: each small object, and each connected part of a large one.
[[nodiscard]] std::vector<ChunkPiece> pieces_of(const Level& chunk, double size,
                                                const std::function<bool(const Mesh&)>& counts);

[[nodiscard]] bool has_solids(const Level& chunk);

// The large pieces that are drawn, but for those that a name makes passable, such as water or the sky.
[[nodiscard]] std::vector<ChunkPiece> drawn_ground_of(const Level& chunk, double size);

// The solid pieces, or the drawn ones if nothing is solid. If none is large, as with tiles, all count as large.
[[nodiscard]] std::vector<ChunkPiece> ground_pieces_of(const Level& chunk, double size);

}  // namespace levelproof
