// The player, on its way somewhere. It follows a way to its end, so it rounds a column once and never circles it.
#pragma once

#include "agents/creatures/pathfinder.h"
#include "agents/creatures/steering.h"

namespace levelproof {

class Runner {
 public:
  Runner(const Habitat& habitat, const Chart& chart, const Rooms& rooms)
      : walker_(habitat.world, habitat.doors, habitat.body), chart_(chart), wayfinder_(chart, rooms) {}

  // False if it cannot stand there.
  [[nodiscard]] bool start_at(int spot) {
    state_ = walker_.settle(chart_[spot].feet).value_or(BodyState{});
    headway_ = {.spot = spot};
    head_for(spot);
    return state_.is_standing();
  }

  void head_for(int spot) {
    wayfinder_.head_for(spot);
    ticks_ = 0;
  }

  // `pace` is a share of its speed.
  const BodyState& step(double pace) {
    if (ticks_++ % Wayfinder::ticks_per_order == 0)
      aim_ = wayfinder_.orders_for(headway_, state_.feet, pace, std::array{headway_.spot}).aim.value_or(state_.feet);
    const Vec3 velocity = clamp_length(horizontal(aim_ - state_.feet) * ticks_per_second, walker_.body().speed * pace);
    return state_ = step_with_care(walker_, state_, has_arrived() ? Vec3{} : velocity, false);
  }

  [[nodiscard]] bool has_arrived() const { return distance(state_.feet, wayfinder_.destination()) < arrival_m; }
  [[nodiscard]] const BodyState& state() const { return state_; }

 private:
  static constexpr double arrival_m = 0.1;

  Walker walker_;
  const Chart& chart_;
  Wayfinder wayfinder_;
  Headway headway_;
  BodyState state_;
  Vec3 aim_;
  int ticks_ = 0;
};

}  // namespace levelproof
