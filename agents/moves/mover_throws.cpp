#include "agents/moves/mover_throws.h"

namespace levelproof {
namespace {

constexpr int moments_to_throw = 36;
constexpr int longest_throw_ticks = 900;
// A throw is worth timing if it comes down this near to the mover's way.
constexpr double near_throw_m = 5;

// It coasts, or else steers for the spot on its way down. Returns whether it came near the mover's way.
bool fly_throw(InputDriver& driver, const MovingSolid& mover, const std::optional<Vec3>& spot) {
  const Box near = mover.swept_bounds().grown({near_throw_m, driver.body().height, near_throw_m});
  const BodyState& state = driver.state();
  bool has_come_near = false;
  for (int tick = 0; tick < longest_throw_ticks && state.is_alive() && (tick == 0 || !state.is_standing()); ++tick) {
    const bool steers = spot && state.velocity.y < 0;
    driver.apply(steers ? Input{driver.velocity_towards(mover.pose_at(state.tick).apply(*spot), true)}
                        : coasting(state));
    has_come_near = has_come_near || near.contains(state.feet);
  }
  return has_come_near;
}

}  // namespace

bool throw_aboard(InputDriver& driver, std::span<const Input> inputs, int mover, const Vec3& spot) {
  const MovingSolid& solid = driver.controller().world().movers()[mover];
  for (int moment = 0; moment < moments_to_throw; ++moment) {
    const InputDriver::Checkpoint start = driver.checkpoint();
    for (const bool steers : {false, true}) {
      driver.play(inputs);
      const bool has_come_near = fly_throw(driver, solid, steers ? std::optional(spot) : std::nullopt);
      if (driver.state().is_standing() && driver.state().carrier == mover) return true;
      if (!has_come_near && !steers) return false;
      driver.rewind(start);
    }
    driver.wait(std::max(1, solid.period() / moments_to_throw));
  }
  return false;
}

}  // namespace levelproof
