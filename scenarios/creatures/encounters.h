// Plays one squad's encounters with a scripted player: three chases, a patrol and a retreat.
#pragma once

#include <functional>

#include "scenarios/creatures/population.h"

namespace levelproof {

struct EncounterResult {
  Sortie sortie;
  CreatureLog log{};
  double min_clearance = infinity;  // m from the body to a wall
  int ticks = 0;
  std::int64_t nodes_searched = 0;
  std::uint64_t motion_hash = 0;  // of this creature and the player, at every tick
  // It has a track for each member of the squad, and then the player's if it took part.
  std::shared_ptr<const Recording> recording{};
  int member = 0;  // index of this creature in its squad
};

// Is called at every tick, counted from 0 in each encounter.
using Watcher = std::function<void(const BodyState& player, const Squad& squad, int tick)>;

// A result for each member in each encounter.
[[nodiscard]] std::vector<EncounterResult> run_encounters(const Population& population, const Species& species,
                                                          const std::vector<CreatureStart>& starts,
                                                          const Watcher& watcher = {});

}  // namespace levelproof
