// Declares the stages of the `creatures` check that have a file of their own.
#pragma once

#include "scenarios/creatures/encounters.h"

namespace levelproof {

// Lists the spawns and goals of one body among the report's targets, and adds `spawn-blocked` and `unreachable`.
void check_creature_targets(Workspace& workspace, const Population& population, const Species& species,
                            CheckResult& output);

// Adds `creature-stuck` for the enemies of one body that cannot leave their room, unless an `unreachable` has said why.
void check_confinement(Workspace& workspace, const Population& population, const Species& species, CheckResult& output);

// Adds `spawn-exposed` for each of the player's spawns that an enemy gets to at once.
void check_exposure(Workspace& workspace, const Population& population, CheckResult& output);

// For each of the player's nodes, whether the other nav grid has one there.
[[nodiscard]] std::vector<bool> shared_nodes(const NavGrid& players, const NavGrid& nav_grid);

// By room, for one body. `is_shared` is empty for the player.
[[nodiscard]] std::vector<TightSpot> tight_spots_of(const std::string& name, const NavGrid& nav_grid,
                                                    const Population& population, const std::vector<bool>& is_shared);

// The encounter with the player that shows most of how the body moves. Null if there is none.
[[nodiscard]] const EncounterResult* most_interesting(const std::vector<EncounterResult>& results);

// Adds the whole squad's run, with the player.
void record_encounter(const EncounterResult& result, CheckResult& output);

// Adds the one creature's run around the finding's position, and points the finding at it.
void record_incident(const EncounterResult& result, Finding& finding, const Frame& frame, CheckResult& output);

}  // namespace levelproof
