#include "agents/creatures/steering.h"

namespace levelproof {
namespace {

constexpr double min_swing_m = 0.02;
constexpr double passing_share = 0.6;
constexpr int max_stepping_down_ticks = 90;

}  // namespace

Vec3 push_of_peers(const SteeringCommand& command, const Vec3& feet, const Vec3& heading, double range) {
  Vec3 push;
  for (const Vec3& peer : command.peers) {
    const double apart = distance(peer, feet);
    if (apart >= range) continue;
    const Vec3 away = normalized(feet - peer);
    const double ahead = std::max(0.0, -dot(away, heading));
    // It keeps to the side that it is on.
    const double side = dot(away, left_of(heading)) > 0.05 ? 1 : -1;
    push += (away + left_of(heading) * (side * ahead * passing_share)) * (2 * (1 - apart / range));
  }
  return push;
}

Vec3 clear_of_peers(const SteeringCommand& command, const Vec3& feet, Vec3 motion, double spacing) {
  const auto approach = [&](const Vec3& peer) {
    const Vec3 towards = normalized(horizontal(peer - feet));
    return distance(peer, feet + motion) < spacing ? towards * std::max(0.0, dot(motion, towards)) : Vec3{};
  };
  for (const Vec3& peer : command.peers) motion -= approach(peer);
  const auto is_in_the_way = [&](const Vec3& peer) { return length(approach(peer)) > contact_tolerance_m; };
  return std::ranges::any_of(command.peers, is_in_the_way) ? Vec3{} : motion;
}

double turning_speed(const Body& body, const SteeringCommand& command, const Vec3& feet, double error) {
  const double angle = std::min(std::abs(error), std::numbers::pi / 2);
  const double through_aim = horizontal_distance(feet, command.aim.value_or(feet)) / (2 * std::sin(angle) + 1e-9);
  const double within_room = std::max(command.clearance, min_swing_m) / (1 - std::cos(angle) + 1e-9);
  return std::min(through_aim, within_room) * radians(body.turn_rate);
}

int side_to_turn(const SteeringCommand& command, const Vec3& feet, double heading, double error) {
  const int near_side = error < 0 ? -1 : 1;
  if (command.node < 0) return near_side;
  if (command.nav_grid->has_room_to_turn(command.node, feet, heading, error)) return near_side;
  const double long_way = error - near_side * 2 * std::numbers::pi;
  return command.nav_grid->has_room_to_turn(command.node, feet, heading, long_way) ? -near_side : 0;
}

BodyState step_avoiding_drops(CharacterController& controller, const BodyState& state, const Vec3& velocity,
                              bool may_drop) {
  const BodyState next = controller.step(state, {velocity});
  if (may_drop || state.mode == MovementMode::Falling || (next.mode != MovementMode::Falling && next.is_alive()))
    return next;
  // The round base rolls off a step before it lands on the next.
  const double lowest = state.ground - std::max(controller.body().step, controller.body().radius) - height_tolerance_m;
  BodyState ahead = next;
  for (int tick = 0; tick < max_stepping_down_ticks && ahead.is_alive() && ahead.feet.y >= lowest; ++tick) {
    if (ahead.is_standing()) return next;
    ahead = controller.step(ahead, {velocity});
  }
  return controller.step(state, {});
}

}  // namespace levelproof
