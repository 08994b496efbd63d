#include "agents/character/input_driver.h"

#include <cassert>
#include <utility>

namespace levelproof {
namespace {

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

Vec3 InputDriver::velocity_towards(const Vec3& point, bool in_air, double top_speed) const {
  const Vec3 offset = horizontal(point - state_.feet);
  double speed = top_speed;
  if (in_air && body().air_acceleration > 0)
    speed = std::min(speed, braking_share * std::sqrt(2 * body().air_acceleration * length(offset)));
  if (!in_air && body().acceleration < infinity) {
    // The speed from which it comes to the point exactly, if it brakes in each of the ticks that follow.
    const double change = body().acceleration * tick_s;
    const double in_one_tick = length(offset) * ticks_per_second;
    const double ticks = std::floor((std::sqrt(1 + 8 * in_one_tick / change) - 1) / 2);
    speed = std::min(speed, in_one_tick / (ticks + 1) + change * ticks / 2);
  }
  return clamp_length(offset * ticks_per_second, speed);
}

std::optional<Vec3> InputDriver::walk_with_inertia(const Vec3& point, Course course) {
  const Body& own = body();
  const Vec3 start = state_.feet;
  Vec3 standing = start;
  const double deepest_fall = std::max(own.step, own.radius) + height_tolerance_m;
  const double seconds =
      3 * horizontal_distance(start, point) / own.speed + 4 * top_run_speed(own) / own.acceleration + 1;
  int idle_ticks = 0;
  for (int tick = 0; tick < seconds * ticks_per_second && idle_ticks <= max_idle_ticks; ++tick) {
    const Vec3 before = state_.feet;
    const bool is_there = horizontal_distance(before, point) < controller_.precision();
    const bool is_at_rest =
        length(horizontal(state_.velocity)) <= (controller_.is_built_in() ? 0 : controller_.precision());
    if (state_.is_standing() && is_there && is_at_rest) return std::nullopt;
    apply({is_there ? Vec3{} : velocity_towards(point, state_.is_in_air())});
    if (touched_) return std::nullopt;
    if (!state_.is_alive() || state_.launcher >= 0 || state_.feet.y < state_.ground - deepest_fall) break;
    if (course == Course::Straight && segment_distance_xz(start, point, state_.feet) > height_tolerance_m) break;
    if (state_.is_standing()) standing = state_.feet;
    const double least_move = min_gain_share * std::min(own.speed, own.acceleration * tick_s) * tick_s;
    idle_ticks = !is_there && horizontal_distance(before, state_.feet) < least_move ? idle_ticks + 1 : 0;
  }
  return standing;
}

bool InputDriver::walk_towards(const Vec3& point, Course course) {
  if (body().acceleration < infinity) {
    const Checkpoint start = checkpoint();
    const std::optional<Vec3> furthest = walk_with_inertia(point, course);
    if (!furthest) return true;
    // It could not have stopped there from that speed, so it goes again.
    rewind(start);
    if (walk_with_inertia(*furthest, course)) rewind(start);
    return touched_;
  }
  Checkpoint standing = checkpoint();
  double remaining = horizontal_distance(state_.feet, point);
  const double pace = body().speed * tick_s;
  const double deepest_fall = std::max(body().step, body().radius) + height_tolerance_m;
  const auto max_ticks = static_cast<long>(3 * remaining / pace + ticks_per_second);
  int idle_ticks = 0;
  for (long tick = 0; tick < max_ticks && !touched_; ++tick) {
    if (state_.is_standing() && remaining < controller_.precision()) return true;
    const bool was_standing = state_.is_standing();
    apply({velocity_towards(point, state_.mode == MovementMode::Falling)});
    if (touched_) break;
    if (!state_.is_alive() || state_.launcher >= 0 || state_.feet.y < state_.ground - deepest_fall) break;

    const double before = std::exchange(remaining, horizontal_distance(state_.feet, point));
    const double gain_share = (before - remaining) / std::min(pace, std::max(before, controller_.precision()));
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
