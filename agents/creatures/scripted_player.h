// Walks the player to a node of its nav grid. It follows a path to its end, so it rounds a column and never circles it.
#pragma once

#include "agents/creatures/pathfinder.h"
#include "agents/creatures/steering.h"

namespace levelproof {

class ScriptedPlayer {
 public:
  ScriptedPlayer(const Environment& environment, const NavGrid& nav_grid, const Rooms& rooms)
      : controller_(environment.world, environment.doors, environment.body),
        nav_grid_(nav_grid),
        pathfinder_(nav_grid, rooms) {}

  // False if it cannot stand there.
  [[nodiscard]] bool start_at(int node) {
    state_ = controller_.settle(nav_grid_[node].feet).value_or(BodyState{});
    progress_ = {.node = node};
    head_for(node);
    return state_.is_standing();
  }

  void head_for(int node) {
    pathfinder_.head_for(node);
    ticks_ = 0;
  }

  // `pace` is a share of its speed.
  const BodyState& step(double pace) {
    if (ticks_++ % Pathfinder::ticks_per_command == 0)
      aim_ =
          pathfinder_.command_for(progress_, state_.feet, pace, std::array{progress_.node}).aim.value_or(state_.feet);
    const Vec3 velocity =
        clamp_length(horizontal(aim_ - state_.feet) * ticks_per_second, controller_.body().speed * pace);
    return state_ = step_avoiding_drops(controller_, state_, has_arrived() ? Vec3{} : velocity, false);
  }

  [[nodiscard]] bool has_arrived() const { return distance(state_.feet, pathfinder_.destination()) < arrival_m; }
  [[nodiscard]] const BodyState& state() const { return state_; }

 private:
  static constexpr double arrival_m = 0.1;

  CharacterController controller_;
  const NavGrid& nav_grid_;
  Pathfinder pathfinder_;
  PathProgress progress_;
  BodyState state_;
  Vec3 aim_;
  int ticks_ = 0;
};

}  // namespace levelproof
