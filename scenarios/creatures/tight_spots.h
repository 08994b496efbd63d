// Reads the tables of tight spots off the nav grids.
#pragma once

#include "scenarios/creatures/population.h"

namespace levelproof {

// For each of the player's nodes, whether the other nav grid has one there.
[[nodiscard]] std::vector<bool> shared_nodes(const NavGrid& players, const NavGrid& nav_grid);

// By room, for one body. `is_shared` is empty for the player.
[[nodiscard]] std::vector<TightSpot> tight_spots_of(const std::string& name, const NavGrid& nav_grid,
                                                    const Population& population, const std::vector<bool>& is_shared);

}  // namespace levelproof
