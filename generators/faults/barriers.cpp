// Plants faults of reachability. Each is a hut with a target at its back and one obstacle that cannot be bypassed.
#include "generators/faults/faults.h"
#include "level/jump.h"
#include "level/mesh/polygon.h"

namespace levelproof::faults {
namespace {

constexpr double hut_width_m = 1.2;
constexpr double behind_item_m = 0.3;
constexpr double item_height_m = 0.4;
constexpr double wide_gate_m = 0.95;
constexpr double tall_gate_m = 2.1;
constexpr double highest_ledge_m = 1.5;
constexpr double ramp_rise_m = 1.4;
constexpr double gentlest_ramp_deg = 28;
constexpr double widest_gap_m = 6;
constexpr double hut_headroom_m = 2;
constexpr double low_door_m = 1.9;
constexpr double hall_m = 1;
// The `marginal` warning is raised where the player passes with less clearance than this.
constexpr double comfort_m = 0.03;
// Creatures have a longer reach than the player, and start further out.
constexpr double creature_porch_m = 1.5;
constexpr double creature_hut_m = 2.4;

Box build_hut(Planting& planting, double porch, double length, double height) {
  const Box inside = centred(porch, porch + length, height, hut_width_m);
  planting.claim_plinth(extent_around(inside));
  planting.add_hut(inside);
  return inside;
}

// A hut for an obstacle that must be jumped. Its low door prevents a jump in from higher ground.
Box build_tall_hut(Planting& planting, double length, double height) {
  const Box inside = build_hut(planting, porch_m, hall_m + length + out_of_reach_m + behind_item_m, height);
  planting.add_front(inside, centred(inside.min.x, inside.min.x + wall_m, low_door_m, hut_width_m));
  return inside;
}

void put_item(Planting& planting, const Box& inside, double floor, const std::string& name = "item_planted") {
  planting.mark(name, {inside.max.x - behind_item_m, floor + item_height_m, 0});
}

// The gate gets a random thickness and a random position across the front.
void add_gate(Planting& planting, const Box& inside, double width, double height, double sill = 0) {
  const double thickness = planting.random.uniform(0.03, 0.3);
  const double left = planting.random.uniform(inside.min.z, inside.max.z - width);
  planting.add_front(inside, {{inside.min.x, sill, left}, {inside.min.x + thickness, sill + height, left + width}});
  planting.position = planting.at({inside.min.x, sill, left + width / 2});
}

void gated_hut(Planting& planting, double width, double height) {
  const Box inside = build_hut(planting, porch_m, out_of_reach_m + behind_item_m, hut_height_m);
  add_gate(planting, inside, width, height);
  put_item(planting, inside, 0);
}

void narrow_gate(Planting& planting) { gated_hut(planting, planting.size, tall_gate_m); }

void low_gate(Planting& planting) { gated_hut(planting, wide_gate_m, planting.size); }

void buried_item(Planting& planting) {
  const double side = planting.random.uniform(0.4, 1.2);
  planting.claim_plinth({porch_m + side, hut_height_m, side});
  planting.add_block("monument", centred(porch_m, porch_m + side, hut_height_m, side));
  const Vec3 item{planting.is_twin ? porch_m - 0.1 : porch_m + side / 2, item_height_m, 0};
  planting.mark("item_planted", item);
  planting.position = planting.at(item);
}

void high_ledge(Planting& planting) {
  const Box inside = build_tall_hut(planting, 0, highest_ledge_m + hut_headroom_m);
  const double edge = inside.min.x + hall_m;
  planting.add_block("ledge", centred(edge, inside.max.x, planting.size, hut_width_m));
  put_item(planting, inside, planting.size);
  planting.position = planting.at({edge, 0, 0});
}

// The item is out of reach of a jump at the ramp, whose top is too high to land on.
void steep_ramp(Planting& planting) {
  const double longest = ramp_rise_m / std::tan(radians(gentlest_ramp_deg));
  const Box inside = build_tall_hut(planting, longest, ramp_rise_m + hut_headroom_m);
  const double top = inside.min.x + hall_m + longest;
  const double foot = top - ramp_rise_m / std::tan(radians(planting.size));
  const auto side = [&](double z) {
    return std::vector<Vec3>{{foot, 0, z}, {inside.max.x, 0, z}, {inside.max.x, ramp_rise_m, z}, {top, ramp_rise_m, z}};
  };
  Shape ramp;
  add_solid(ramp, {side(inside.min.z), side(inside.max.z)});
  planting.add("ramp", ramp);
  put_item(planting, inside, ramp_rise_m);
  planting.position = planting.at({(foot + top) / 2, ramp_rise_m / 2, 0});
}

// Between two banks, with a kill volume on the floor.
void wide_gap(Planting& planting) {
  constexpr double bank_m = 0.6;
  constexpr double min_bank_m = 0.8;
  const double height = bank_m + Body{}.jump_height + hut_headroom_m;
  const Box inside = build_tall_hut(planting, min_bank_m + widest_gap_m, height);
  const double far = inside.min.x + hall_m + min_bank_m + widest_gap_m;
  const double near = far - planting.size;
  planting.add_block("near_bank", centred(inside.min.x + hall_m, near, bank_m, hut_width_m));
  planting.add_block("far_bank", centred(far, inside.max.x, bank_m, hut_width_m));
  planting.add_block("kill_planted", centred(near, far, 0.1, hut_width_m));
  put_item(planting, inside, bank_m);
  planting.position = planting.at({(near + far) / 2, bank_m, 0});
  planting.range = planting.size / 2 + 1;
}

Box creature_hut(Planting& planting, const std::string& body, double spawn_height, double floor) {
  const Box inside = build_hut(planting, creature_porch_m, creature_hut_m, hut_height_m);
  planting.mark("spawn_" + body + "_planted", {creature_porch_m - 0.9, spawn_height, 0});
  put_item(planting, inside, floor, "goal_" + body + "_planted");
  return inside;
}

void bat_hole(Planting& planting) {
  add_gate(planting, creature_hut(planting, "bat", 1.4, 0.8), planting.size, planting.size, 1);
}

void scorpion_gate(Planting& planting) {
  add_gate(planting, creature_hut(planting, "scorpion", 0.1, -0.2), planting.size, tall_gate_m);
}

void serpent_gate(Planting& planting) {
  add_gate(planting, creature_hut(planting, "serpent", 0.1, 0), planting.size, tall_gate_m);
}

void mummy_step(Planting& planting) {
  const Box inside = creature_hut(planting, "mummy", 0.1, planting.size);
  const double edge = inside.min.x + 0.5;
  planting.add_block("ledge", centred(edge, inside.max.x, planting.size, hut_width_m));
  planting.position = planting.at({edge, 0, 0});
}

}  // namespace

std::vector<CommonFault> barrier_faults() {
  const std::map<std::string, Body> bodies = Profile{}.bodies;
  const Body player;
  const auto width_of = [&](const char* body) { return 2 * bodies.at(body).radius; };
  const double width = 2 * player.radius;
  return {
      {{"narrow-gate", "unreachable", "a gate is too narrow"}, narrow_gate, {{0.3, width, wide_gate_m}}},
      {{"low-gate", "unreachable", "a gate is too low"}, low_gate, {{1, player.height, tall_gate_m}}},
      {{"high-ledge", "unreachable", "a ledge is too high to jump onto"},
       high_ledge,
       {{highest_ledge_m, highest_ledge(player), 0.4}}},
      {{"steep-ramp", "unreachable", "a ramp is too steep"}, steep_ramp, {{70, player.max_slope, gentlest_ramp_deg}}},
      {{"wide-gap", "unreachable", "a gap is too wide to jump"}, wide_gap, {{widest_gap_m, widest_gap(player, 0), 2}}},
      {{"buried-item", "unreachable", "an item is inside a solid"}, buried_item},
      {{"tight-gate", "marginal", "a gate has under 3 cm to spare"},
       narrow_gate,
       {{width + 0.005, width + comfort_m, wide_gate_m}}},
      {{"bat-hole", "unreachable", "a window is too small for the bat"}, bat_hole, {{0.25, width_of("bat"), 1}}},
      {{"scorpion-gate", "unreachable", "a gate is too narrow for the scorpion"},
       scorpion_gate,
       {{0.35, width_of("scorpion"), 1.15}}},
      {{"serpent-gate", "unreachable", "a gate is too narrow for the serpent"},
       serpent_gate,
       {{0.4, width_of("serpent"), 1.15}}},
      {{"mummy-step", "unreachable", "a step is too high for the mummy"},
       mummy_step,
       {{0.38, bodies.at("mummy").step, 0.1}}},
  };
}

}  // namespace levelproof::faults
