#include "agents/character/level_effects.h"

namespace levelproof {

void meet_zones(BodyState& state, const Body& body, Surroundings& surroundings) {
  const Zones& zones = surroundings.world().zones();
  if (!zones.hurts().empty()) {
    const double damage = zones.damage_at(body, state.feet) * tick_s;
    state.damage = damage == 0 && state.is_standing() ? 0 : state.damage + static_cast<float>(damage);
    if (state.damage >= body.health) state.fate = Fate::Killed;
  }
  state.launcher = state.is_alive() ? zones.launcher_at(body, state.feet) : -1;
  state.is_teleported = state.launcher >= 0 && zones.launchers()[state.launcher].exit;
  if (state.launcher >= 0) {
    const Launcher& launcher = zones.launchers()[state.launcher];
    if (launcher.exit) state.feet = teleporter_exit(launcher, body, surroundings);
    state.velocity = launcher.velocity_under(body.gravity);
    state.ground = state.feet.y;
    state.mode = MovementMode::Falling;
  } else if (state.mode == MovementMode::Falling && state.ground - state.feet.y > body.max_drop / 2) {
    // Water breaks a fall.
    const Medium* medium = zones.medium_at(body, state.feet);
    if (medium != nullptr && medium->is_water) state.ground = state.feet.y;
  }
}

}  // namespace levelproof
