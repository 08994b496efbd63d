// Gives each team of a generated level a faction, which is a name and a flag.
#pragma once

#include "generators/generator.h"
#include "level/lore.h"

namespace levelproof {

// Throws InputError.
[[nodiscard]] Faction faction_of(const std::string& seed, const Rules& flag_rules);

// Returns a faction for each team that has a spawn. A team named after a colour gets that colour as its backdrop.
[[nodiscard]] std::vector<Faction> factions_for(const Scene& scene, const std::string& seed);

}  // namespace levelproof
