// Recordings of creatures' sorties.
#pragma once

#include "scenarios/creatures/encounters.h"

namespace levelproof {

// The sortie with the player that shows most of how the body moves. Null if there is none.
[[nodiscard]] const SortieResult* most_telling(const std::vector<SortieResult>& results);

// Adds the whole troop's run, with the player.
void record_sortie(const SortieResult& result, Report& report);

// Adds the one creature's run round the finding's place, and points the finding at it.
void record_mishap(const SortieResult& result, Finding& finding, Report& report);

}  // namespace levelproof
