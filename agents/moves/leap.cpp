#include "agents/moves/leap.h"

namespace levelproof {
namespace {

constexpr int max_leap_ticks = 1800;
constexpr int max_ticks_to_edge = 30;
constexpr int brink_probes_per_radius = 15;
constexpr double at_bend_m = 0.05;
constexpr double missed_depth_m = 1;

bool has_passed(const Gap::Bend& bend, const BodyState& state) {
  return horizontal_distance(bend.point, state.feet) <
             std::max(at_bend_m, length(horizontal(state.velocity)) * tick_s) &&
         state.feet.y <= bend.ceiling;
}

// A jump goes farthest from where the body's base has rolled about as far over the edge as it can land on one.
void run_up(InputDriver& driver, const Vec3& heading, double advance) {
  if (advance <= 0) {
    driver.walk_towards(driver.state().feet + heading * advance);
    return;
  }
  const double probe = driver.body().radius / brink_probes_per_radius;
  for (int i = 0; i < advance / probe; ++i) {
    const InputDriver::Checkpoint before = driver.checkpoint();
    const bool went_on = driver.walk_towards(before.state.feet + heading * probe, InputDriver::Course::Straight);
    if (went_on && driver.state().ground - driver.state().feet.y <= edge_sag(driver.body())) continue;
    if (!driver.has_touched()) driver.rewind(before);
    return;
  }
}

void steer_across(InputDriver& driver, const Gap& gap, Steering steering, const Input& take_off) {
  std::size_t bend = steering == Steering::Follow ? 0 : gap.bends.size();
  const double start_height = driver.state().feet.y;
  bool has_flown = false;
  for (int tick = 0; tick < max_leap_ticks && !driver.has_ended(); ++tick) {
    const BodyState& state = driver.state();
    while (bend < gap.bends.size() && has_passed(gap.bends[bend], state)) ++bend;
    Vec3 velocity = driver.velocity_towards(bend < gap.bends.size() ? gap.bends[bend].point : gap.aim, true);
    if (steering == Steering::Overshoot) velocity = gap.heading * driver.body().speed;
    if (steering == Steering::RiseFirst && (tick == 0 || state.velocity.y > jump_speed(driver.body()) / 2))
      velocity = {};
    const Vec3 before = state.feet;
    Input input = tick == 0 ? take_off : Input{};
    input.velocity = velocity;
    driver.apply(input);
    if (state.launcher >= 0 || (state.feet == before && state.velocity.y == 0 && has_flown)) return;

    has_flown = has_flown || state.mode == MovementMode::Falling;
    const bool has_missed = state.velocity.y < 0 && state.feet.y < gap.aim.y - driver.body().height - missed_depth_m;
    const bool has_landed =
        has_flown && state.is_standing() && (take_off.jump || state.feet.y < start_height - driver.body().step);
    if (has_missed || has_landed || (state.is_standing() && tick > max_ticks_to_edge)) return;
  }
}

}  // namespace

bool try_leaps(Trial& trial, const Gap& gap, Round round, std::span<const Leap> leaps, const Input& take_off) {
  return std::ranges::any_of(leaps, [&](const Leap& leap) {
    if (leap.round != round || (leap.steering == Steering::Follow && gap.bends.empty())) return false;
    return trial.attempt([&] {
      run_up(trial.driver(), gap.heading, leap.run_up * trial.driver().body().radius);
      steer_across(trial.driver(), gap, leap.steering, take_off);
    });
  });
}

}  // namespace levelproof
