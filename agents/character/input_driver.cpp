#include "agents/character/input_driver.h"

#include <cassert>
#include <utility>

namespace levelproof {
namespace {

constexpr double arrival_m = 1e-6;
constexpr double same_height_m = 0.02;
// A tick that gains less than this share of a free one is idle, and this many in a row end the walk.
constexpr double min_gain_share = 0.02;
constexpr int max_idle_ticks = 2;
constexpr double straight_gain_share = 0.98;
// Brakes a little early, because the speed changes in whole ticks.
constexpr double braking_share = 0.8;

}  // namespace

InputDriver::InputDriver(CharacterController& controller, const BodyState& start, const Target* target)
    : controller_(controller),
      target_(target),
      state_(start),
      touched_(target != nullptr && touches(*target, controller, start)) {}

void InputDriver::apply(const Input& input) {
  if (has_ended()) return;
  state_ = controller_.step(state_, input);
  inputs_.push_back(input);
  if (states_ != nullptr) states_->push_back(state_);
  touched_ = target_ != nullptr && touches(*target_, controller_, state_);
}

void InputDriver::play(std::span<const Input> inputs) {
  for (const Input& input : inputs) apply(input);
}

void InputDriver::rewind(const Checkpoint& checkpoint) {
  assert(checkpoint.ticks <= inputs_.size());
  state_ = checkpoint.state;
  inputs_.resize(checkpoint.ticks);
  if (states_ != nullptr) states_->resize(checkpoint.ticks + 1);
  touched_ = checkpoint.touched;
}

Vec3 InputDriver::velocity_towards(const Vec3& point, bool in_air) const {
  const Vec3 offset = horizontal(point - state_.feet);
  double speed = body().speed;
  if (in_air && body().air_acceleration > 0)
    speed = std::min(speed, braking_share * std::sqrt(2 * body().air_acceleration * length(offset)));
  return clamp_length(offset * ticks_per_second, speed);
}

bool InputDriver::walk_towards(const Vec3& point, Course course) {
  Checkpoint standing = checkpoint();
  double remaining = horizontal_distance(state_.feet, point);
  const double pace = body().speed * tick_s;
  const double deepest_fall = std::max(body().step, body().radius) + height_tolerance_m;
  const auto max_ticks = static_cast<long>(3 * remaining / pace + ticks_per_second);
  int idle_ticks = 0;
  for (long tick = 0; tick < max_ticks && !touched_; ++tick) {
    if (state_.is_standing() && remaining < arrival_m) return true;
    const bool was_standing = state_.is_standing();
    apply({velocity_towards(point, state_.mode == MovementMode::Falling)});
    if (touched_) break;
    if (!state_.is_alive() || state_.launcher >= 0 || state_.feet.y < state_.ground - deepest_fall) break;

    const double before = std::exchange(remaining, horizontal_distance(state_.feet, point));
    const double gain_share = (before - remaining) / std::min(pace, std::max(before, arrival_m));
    if (was_standing && course == Course::Straight && gain_share < straight_gain_share) break;
    if (state_.is_standing()) standing = checkpoint();
    idle_ticks = was_standing && gain_share < min_gain_share ? idle_ticks + 1 : 0;
    if (idle_ticks == max_idle_ticks) break;
  }
  if (!touched_) rewind(standing);
  return touched_;
}

bool InputDriver::walk_to(const Vec3& feet, Course course) {
  return walk_towards(feet, course) && (touched_ || std::abs(state_.feet.y - feet.y) < same_height_m);
}

}  // namespace levelproof
