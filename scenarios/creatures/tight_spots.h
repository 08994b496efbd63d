// Reads the tables of tight spots off the charts.
#pragma once

#include "scenarios/creatures/population.h"

namespace levelproof {

// For each of the player's spots, whether the other chart has one there.
[[nodiscard]] std::vector<bool> shared_spots(const Chart& players, const Chart& chart);

// By room, for one body. `is_shared` is empty for the player.
[[nodiscard]] std::vector<TightSpot> tight_spots_of(const std::string& name, const Chart& chart, const Stage& stage,
                                                    const std::vector<bool>& is_shared);

}  // namespace levelproof
