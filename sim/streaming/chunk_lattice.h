// Finds out how a stranger's chunks lie, from three of them.
#pragma once

#include "level/chunk_supply.h"

namespace levelproof {

struct ChunkLattice {
  ChunkSupply supply;  // with nothing to make them yet
  bool is_in_place;    // each is given where it lies in the world, and not at the origin
};

// From the chunks that their maker calls (0, 0), (1, 0) and (0, 1). A `size` of 0 is measured. Throws InputError.
[[nodiscard]] ChunkLattice lattice_of(const Level& first, const Level& next_in_x, const Level& next_in_z, double size);

}  // namespace levelproof
