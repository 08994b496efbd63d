#pragma once

#include "generators/generator.h"
#include "level/lore.h"

namespace levelproof {

// A name and a flag. Throws InputError.
[[nodiscard]] Faction faction_of(const std::string& seed, const Rules& flag_rules);

// One for each team that has a spawn. A team that is called after a colour gets that for its backdrop.
[[nodiscard]] std::vector<Faction> factions_for(const Scene& scene, const std::string& seed);

}  // namespace levelproof
