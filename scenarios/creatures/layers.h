#pragma once

#include "scenarios/creatures/population.h"

namespace levelproof {

// Adds the ground that each creature's nav grid covers to the report's layers.
void add_creature_layers(const Population& population, CheckResult& output);

}  // namespace levelproof
