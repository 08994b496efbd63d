// Finds maps that are unlike any that the designer has been shown.
#pragma once

#include "app/evolve/generation.h"

namespace levelproof::evolve {

// The mean distance to the nearest few maps of the history, by the plan's figures, in spans.
[[nodiscard]] double novelty_of(const Figures& figures, const History& history);

// The most novel of some random cities.
[[nodiscard]] city::Genome novel_genome(const city::Settings& settings, const History& history, Random& random);

}  // namespace levelproof::evolve
