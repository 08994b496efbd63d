#pragma once

#include "scenarios/creatures/population.h"

namespace levelproof {

// Adds the ground that each creature's chart covers to the report's layers.
void add_creature_layers(const Stage& stage, Report& report);

}  // namespace levelproof
