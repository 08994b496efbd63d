// Recordings of creatures' encounters.
#pragma once

#include "scenarios/creatures/encounters.h"

namespace levelproof {

// The encounter with the player that shows most of how the body moves. Null if there is none.
[[nodiscard]] const EncounterResult* most_telling(const std::vector<EncounterResult>& results);

// Adds the whole squad's run, with the player.
void record_encounter(const EncounterResult& result, CheckResult& output);

// Adds the one creature's run round the finding's place, and points the finding at it.
void record_incident(const EncounterResult& result, Finding& finding, const Frame& frame, CheckResult& output);

}  // namespace levelproof
