// Streets, buildings and props for two teams, grown from a genome.
#pragma once

#include "generators/city/plan.h"
#include "generators/generator.h"

namespace levelproof {

[[nodiscard]] Generator city_generator();

namespace city {

// Throws InputError.
[[nodiscard]] Settings settings_of(const Rules& rules);

}  // namespace city
}  // namespace levelproof
