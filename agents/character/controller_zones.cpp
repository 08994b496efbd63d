// The controller in water, on ladders, and on jump pads and teleporters.
#include "agents/character/controller.h"

namespace levelproof {

// It has its speed at once, as on the ground, and keeps none of its rise when it leaves.
void CharacterController::swim_or_climb(BodyState& state, const Input& input) {
  if (input.jump) {
    state.velocity = horizontal(input.velocity) + up(std::sqrt(2 * body_.gravity * leap_height(body_)));
    state.ground = state.feet.y;
    state.mode = MovementMode::Falling;
    return fall(state, {horizontal(input.velocity)});
  }
  state.velocity = clamp_length(input.velocity, medium_at(state.feet)->speed_of(body_));
  glide(state);
  state.velocity.y = 0;
}

void CharacterController::meet_zones(BodyState& state) {
  const Zones& zones = world_.zones();
  state.launcher = state.is_alive() ? zones.launcher_at(body_, state.feet) : -1;
  state.is_teleported = state.launcher >= 0 && zones.launchers()[state.launcher].exit;
  if (state.launcher >= 0) {
    const Launcher& launcher = zones.launchers()[state.launcher];
    if (launcher.exit) state.feet = exit_of(launcher);
    state.velocity = launcher.velocity_under(body_.gravity);
    state.ground = state.feet.y;
    state.mode = MovementMode::Falling;
  } else if (state.mode == MovementMode::Falling && state.ground - state.feet.y > body_.max_drop / 2) {
    // Water breaks a fall.
    const Medium* medium = medium_at(state.feet);
    if (medium != nullptr && medium->is_water) state.ground = state.feet.y;
  }
}

Vec3 CharacterController::exit_of(const Launcher& teleporter) {
  Vec3 feet = *teleporter.exit;
  const double highest = feet.y + body_.height / 2;
  std::vector<BlockedHeights> column;
  const Box box = capsule_.bounds_at(feet).grown({0, body_.height / 2, 0});
  for (const NearSolid* solid : surroundings_.near(box)) {
    const Triangle* triangle = solid->triangle;
    if (!triangle->kills) column.push_back(resting_heights(*triangle, capsule_, feet.x, feet.z));
  }
  std::ranges::sort(column, {}, &BlockedHeights::low);
  for (const BlockedHeights& blocked : column) {
    if (blocked.low < feet.y && blocked.high > feet.y && blocked.high <= highest) feet.y = blocked.high;
  }
  return feet;
}

}  // namespace levelproof
