// What the level does to a body besides stopping it, whichever controller moves that.
#pragma once

#include "agents/character/controller.h"

namespace levelproof {

// The heights are those of the contacts.
[[nodiscard]] inline bool is_fatal_drop(const Body& body, double take_off, double landing) {
  return take_off - landing > body.max_drop + height_tolerance_m;
}

[[nodiscard]] inline bool has_fallen_out(const World& world, const Body& body, const Vec3& feet) {
  constexpr double depth_m = 1;
  return feet.y + body.height < world.bounds().min.y - depth_m;
}

// Lets hurt volumes, pads, teleporters and water act on a body that has just moved.
void meet_zones(BodyState& state, const Body& body, Surroundings& surroundings);

}  // namespace levelproof
