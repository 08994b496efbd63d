// Implements crossover and mutation for the genomes of cities.
#pragma once

#include "generators/city/genome.h"

namespace levelproof::evolve {

// The child has a rectangle of one parent's sections in the other's, so that whole districts are handed on.
[[nodiscard]] city::Genome crossed(const city::Genome& first, const city::Genome& second, Random& random);
[[nodiscard]] city::Genome mutated(city::Genome genome, Random& random);

}  // namespace levelproof::evolve
