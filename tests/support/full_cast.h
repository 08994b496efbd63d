// The player, its camera, 8 bats, 6 scorpions, 4 mummies and a serpent, all in one chase.
#pragma once

#include "agents/camera/rig.h"
#include "agents/creatures/scripted_player.h"
#include "core/random.h"
#include "scenarios/creatures/population.h"

namespace levelproof::test {

// The level with the cast's spawns in place of its own, round the player's start.
[[nodiscard]] Level with_full_cast(Level level);

// The player goes from one place of the level to another, a little slower than those who chase it.
class FullCast {
 public:
  explicit FullCast(const Population& population);

  void step();

  [[nodiscard]] const BodyState& player() const { return runner_.state(); }
  [[nodiscard]] const CameraState& camera() const { return camera_; }
  [[nodiscard]] const std::deque<Squad>& squads() const { return squads_; }

 private:
  const Population& population_;
  Random random_{1};
  ScriptedPlayer runner_;
  CameraRig rig_;
  CameraState camera_;
  std::deque<SquadContext> kinds_;
  std::deque<Squad> squads_;
};

}  // namespace levelproof::test
