// Infers the size, origin and axis directions of an external generator's chunks from three samples.
#pragma once

#include "level/chunk_supply.h"

namespace levelproof {

struct ChunkLattice {
  ChunkSupply supply;  // its `make` is not set yet
  bool is_in_place;    // each is given where it lies in the world, and not at the origin
};

// Takes the chunks that the generator calls (0, 0), (1, 0) and (0, 1). A `size` of 0 is measured. Throws InputError.
[[nodiscard]] ChunkLattice lattice_of(const Level& first, const Level& next_in_x, const Level& next_in_z, double size);

}  // namespace levelproof
