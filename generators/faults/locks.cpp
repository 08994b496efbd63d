// Plants huts with doors whose keys are missing, misplaced or too few.
#include "generators/faults/faults.h"

namespace levelproof::faults {
namespace {

constexpr double locked_hut_width_m = 1.1;
constexpr double hut_length_m = out_of_reach_m + 0.3;
constexpr Vec3 on_porch{porch_m / 2, 0.5, 0};

// Returns a point at the back of the hut.
Vec3 add_hut_with_door(Planting& planting, const Box& inside, const std::string& door, const NodeExtras& extras) {
  planting.add_hut(inside);
  const double thickness = planting.random.uniform(0.04, 0.2);
  planting.add_block(door, {inside.min, {inside.min.x + thickness, inside.max.y, inside.max.z}}, extras);
  planting.position = planting.at({inside.min.x, 0.5, inside.centre().z});
  return {inside.min.x + out_of_reach_m, 0.5, inside.centre().z};
}

Vec3 hut_with_door(Planting& planting, const NodeExtras& extras) {
  const Box inside = centred(porch_m, porch_m + hut_length_m, hut_height_m, locked_hut_width_m);
  planting.claim_plinth(extent_around(inside));
  return add_hut_with_door(planting, inside, "door_hut", extras);
}

void misplaced_key(Planting& planting) {
  const Vec3 back = hut_with_door(planting, {.locked = true});
  planting.mark("item_planted", back);
  planting.mark("key_hut", planting.is_twin ? on_porch : back);
}

void missing_key(Planting& planting) {
  planting.mark("item_planted", hut_with_door(planting, {.locked = true}));
  if (planting.is_twin) planting.mark("key_hut", on_porch);
}

void keyless_door(Planting& planting) {
  planting.mark("item_planted", hut_with_door(planting, {}));
  if (planting.is_twin) planting.mark("key_hut", on_porch);
}

void missing_lever(Planting& planting) {
  hut_with_door(planting, {.locked = true, .needs = {"lever_of_hut"}});
  if (planting.is_twin) planting.mark("lever_of_hut", on_porch);
}

// The goal is in one of two huts, whose doors take the same keys.
void wasted_key(Planting& planting) {
  const Box both = centred(porch_m, porch_m + hut_length_m, hut_height_m, 2 * (locked_hut_width_m + wall_m));
  // Anywhere but near the old goal, the new one could lie above a one-way drop.
  planting.starts = {MarkerKind::Goal};
  planting.claim_plinth(extent_around(both));
  planting.retire(MarkerKind::Goal);
  const Box left{both.min, {both.max.x, both.max.y, -wall_m}};
  const Box right{{both.min.x, 0, wall_m}, both.max};
  planting.mark("goal", add_hut_with_door(planting, left, "door_hut", {.locked = true}));
  add_hut_with_door(planting, right, "door_hut_2", {.locked = true});
  planting.mark("key_hut", on_porch, {.consumable = true});
  if (planting.is_twin) planting.mark("key_hut_2", on_porch + up(0.2), {.consumable = true});
}

}  // namespace

std::vector<CommonFault> lock_faults() {
  return {
      {{"misplaced-key", "unreachable", "a key lies behind its own door"}, misplaced_key},
      {{"missing-key", "unreachable", "a locked door has no key"}, missing_key},
      {{"wasted-key", "soft-lock", "a key that the goal needs can be spent on another door"}, wasted_key},
      {{"keyless-door", "door-without-key", "a door has neither a key nor a lock"}, keyless_door},
      {{"missing-lever", "missing-marker", "a door waits for a lever that is not there"}, missing_lever},
  };
}

}  // namespace levelproof::faults
