// One troop's chases, patrol and retreat, against the playing player.
#pragma once

#include <functional>

#include "scenarios/creatures/population.h"

namespace levelproof {

struct SortieResult {
  Sortie sortie;
  CreatureLog log{};
  double least_clearance = infinity;  // m from the body to a wall
  int ticks = 0;
  std::int64_t spots_searched = 0;
  std::uint64_t motion_hash = 0;  // of this creature and the player, at every tick
  std::shared_ptr<const Recording>
      film{};  // a track for each member of the troop, and then the player's if it took part
  int member = 0;
};

// Sees every tick, counted from 0 in each sortie.
using Watcher = std::function<void(const BodyState& player, const Troop& troop, int tick)>;

// A result for each member in each sortie.
[[nodiscard]] std::vector<SortieResult> run_sorties(const Stage& stage, const Species& species,
                                                    const std::vector<Start>& starts, const Watcher& watcher = {});

}  // namespace levelproof
