// Plants known defects in a dungeon. The rest stays as it is, so the same seed without the fault is its valid twin.
#include "core/lists.h"
#include "generators/dungeon/plan.h"
#include "generators/faults/planting.h"
#include "level/mesh/polygon.h"

namespace levelproof::dungeon {
namespace {

constexpr double hole_ground_m = 2.2;
constexpr double planted_prop_ground_m = 1.7;

// Picks a random index for which `fits` holds.
template <typename Fits>
int pick_where(int count, Random& random, std::string_view what, const Fits& fits) {
  std::vector<int> choices;
  for (int i = 0; i < count; ++i) {
    if (fits(i)) choices.push_back(i);
  }
  if (choices.empty()) levelproof::faults::refuse(what);
  return random.pick(choices);
}

bool has_door(const Plan& plan, int tunnel) {
  return std::ranges::find(plan.doors, tunnel, &Door::tunnel) != plan.doors.end();
}

// Picks a large, empty chamber. Holes need the lowest storey, because nothing lies under it.
int pick_roomy_chamber(const Plan& plan, Random& random, bool on_lowest_storey) {
  std::pair<double, int> best{-infinity, 0};
  for (int index = 0; index < std::ssize(plan.chambers); ++index) {
    const Chamber& chamber = plan.chambers[index];
    const auto things = static_cast<double>(2 * chamber.taken.size() - chamber.tunnels.size());
    if (!on_lowest_storey || chamber.storey == plan.settings.storeys - 1)
      best = std::max(best, {chamber.radius - things / 2 + random.uniform(0, 2), index});
  }
  return best.second;
}

// Picks a gate that has no door and cannot be bypassed.
Gate& pick_gate(Plan& plan, Random& random) {
  const int tunnel = pick_where(static_cast<int>(plan.tunnels.size()), random,
                                "a tunnel with no door and no way round, so fewer locks or cycles",
                                [&](int i) { return !plan.tunnels[i].is_on_cycle && !has_door(plan, i); });
  return plan.tunnels[tunnel].gates[0];
}

Door& pick_door(Plan& plan, Random& random) {
  return plan.doors[pick_where(static_cast<int>(plan.doors.size()), random, "a lock", [](int) { return true; })];
}

Vec3 first_gate_position(const Plan& plan, int tunnel) { return plan.tunnels[tunnel].gates[0].foot; }

Vec3 narrow_gate(Plan& plan, Random& random) {
  Gate& gate = pick_gate(plan, random);
  gate.width = random.uniform(0.36, 0.54);
  Style upright = plan.settings.style;
  upright.gate[0].second = 0.8;
  shape_gate(gate, upright, 0);
  return gate.foot;
}

Vec3 low_gate(Plan& plan, Random& random) {
  Gate& gate = pick_gate(plan, random);
  gate.height = random.uniform(1.25, 1.65);
  shape_gate(gate, plan.settings.style, 0);
  return gate.foot;
}

Vec3 misplaced_key(Plan& plan, Random& random) {
  const Door& door = pick_door(plan, random);
  const int behind = plan.tunnels[door.tunnel].gates[1].chamber;
  Piece& key = plan.pieces[door.key];
  key = key_piece(key.name, behind, claim_ground(plan.chambers[behind], 0.8, random));
  return first_gate_position(plan, door.tunnel);
}

Vec3 missing_key(Plan& plan, Random& random) {
  const Door& door = pick_door(plan, random);
  plan.pieces.erase(plan.pieces.begin() + door.key);
  return first_gate_position(plan, door.tunnel);
}

// Whether the goal and every key can be reached without the tunnel.
bool is_needless(const Plan& plan, int tunnel) {
  std::vector<int> shut{tunnel};
  for (const Door& door : plan.doors) shut.push_back(door.tunnel);
  for (const Door& door : plan.doors) {
    const std::vector<int> open = chambers_before(plan, shut);
    if (!has(open, plan.pieces[door.key].chamber) || !has(open, plan.tunnels[door.tunnel].gates[0].chamber))
      return false;
    std::erase(shut, door.tunnel);
  }
  return has(chambers_before(plan, shut), plan.goal_chamber);
}

// Makes the last key before the goal single-use, and adds a second door for it that the player need not open.
Vec3 wasted_key(Plan& plan, Random& random) {
  const std::vector<int> path = tunnels_to(plan, plan.goal_chamber);
  const auto last =
      std::find_if(plan.doors.rbegin(), plan.doors.rend(), [&](const Door& d) { return has(path, d.tunnel); });
  const std::vector<int> open = last == plan.doors.rend() ? std::vector<int>{} : chambers_before(plan, {last->tunnel});
  const int tunnel = pick_where(static_cast<int>(plan.tunnels.size()), random, "a side way before a lock", [&](int i) {
    return has(open, plan.tunnels[i].gates[0].chamber) && !has_door(plan, i) && is_needless(plan, i);
  });
  const Door spare{last->name + "_2", tunnel, last->key};
  plan.pieces[spare.key].extras.consumable = true;
  plan.doors.push_back(spare);
  return first_gate_position(plan, tunnel);
}

int dig(Plan& plan, double depth, Random& random) {
  const int index = pick_roomy_chamber(plan, random, true);
  plan.chambers[index].hole = {claim_ground(plan.chambers[index], hole_ground_m, random), depth};
  return index;
}

Vec3 missing_floor(Plan& plan, Random& random) { return plan.chambers[dig(plan, infinity, random)].hole->centre; }

Vec3 pit(Plan& plan, Random& random) {
  const Hole& hole = *plan.chambers[dig(plan, random.uniform(1.4, 3), random)].hole;
  return hole.centre - up(hole.depth);
}

Vec3 ghost_floor(Plan& plan, Random& random) {
  const int index = dig(plan, 0.8, random);
  const Vec3 centre = plan.chambers[index].hole->centre;
  Shape cover;
  add_face(cover, regular_polygon(centre + up(0.01), 1.55, 8, 0));
  plan.pieces.push_back({"nocol_paving", index, centre, MaterialKind::Floor, cover});
  return centre;
}

// Stands a piece on free ground. `make` gets the ground and a bearing.
template <typename Make>
Vec3 add_piece(Plan& plan, Random& random, const std::string& name, MaterialKind material, const Make& make) {
  const int index = pick_roomy_chamber(plan, random, false);
  const Vec3 ground = claim_ground(plan.chambers[index], planted_prop_ground_m, random);
  plan.pieces.push_back({name, index, ground, material, make(ground, random.uniform(0, full_turn))});
  return ground;
}

Shape monument(const Vec3& ground, double bearing) { return block_shape(ground, {1, 2.6, 0.8}, bearing); }

Vec3 buried_item(Plan& plan, Random& random) {
  const Vec3 ground = add_piece(plan, random, "monument", MaterialKind::Prop, monument);
  plan.pieces.push_back({"item_relic", plan.pieces.back().chamber, ground + up(0.5)});
  return ground;
}

Vec3 blocked_spawn(Plan& plan, Random& random) {
  const Vec3 ground = plan.pieces.front().position;
  plan.pieces.push_back({"monument", 0, ground, MaterialKind::Prop, monument(ground, random.uniform(0, full_turn))});
  return ground;
}

Vec3 z_fighting(Plan& plan, Random& random) {
  return add_piece(plan, random, "inlay", MaterialKind::Prop, [](const Vec3& ground, double bearing) {
    Shape shape;
    add_face(shape, regular_polygon(ground, 0.8, 5, bearing));
    return shape;
  });
}

Vec3 invisible_wall(Plan& plan, Random& random) {
  return add_piece(plan, random, "clip_monument", MaterialKind::Prop, monument);
}

Vec3 floating_prop(Plan& plan, Random& random) {
  return add_piece(plan, random, "crate", MaterialKind::Prop, [&](const Vec3& ground, double bearing) {
    return block_shape(ground + up(random.uniform(0.4, 0.9)), {0.9, 0.9, 0.9}, bearing);
  });
}

Vec3 back_face(Plan& plan, Random& random) {
  return add_piece(plan, random, "monument", MaterialKind::Prop, [](const Vec3& ground, double bearing) {
    Shape shape = monument(ground, bearing);
    flip_winding(shape);
    return shape;
  });
}

Vec3 module_overlap(Plan& plan, Random& random) {
  const int index = pick_roomy_chamber(plan, random, false);
  const Chamber& chamber = plan.chambers[index];
  const Vec3 shift = heading_of(random.uniform(0, full_turn)) * 0.5;
  std::vector<Vec3> outline = chamber.outline;
  for (Vec3& corner : outline) corner = lerp(chamber.centre, corner, 0.85) + shift;
  Shape shape;
  add_face(shape, outline);
  plan.pieces.push_back({"second_floor", index, chamber.centre, MaterialKind::Floor, shape});
  return centroid_of(shape);
}

Vec3 door_to_nowhere(Plan& plan, Random& random) {
  const int index = pick_where(static_cast<int>(plan.chambers.size()), random, "a bare wall",
                               [&](int i) { return !plan.chambers[i].torches.empty(); });
  const Torch wall = plan.chambers[index].torches.back();
  plan.chambers[index].torches.pop_back();
  const Vec3 ground = horizontal(wall.position + wall.facing * 0.07) + up(plan.chambers[index].centre.y);
  plan.pieces.push_back({"door_false",
                         index,
                         ground,
                         MaterialKind::Door,
                         block_shape(ground, {0.14, 2.5, 1.4}, bearing_of(wall.facing)),
                         {.locked = true}});
  return ground;
}

struct Fault {
  const char* name;
  const char* code;
  const char* meaning;
  Vec3 (*plant)(Plan&, Random&);  // returns the fault's position
};

constexpr std::array faults{
    Fault{"narrow-gate", "unreachable", "a gate is 0.36 to 0.54 m wide", narrow_gate},
    Fault{"low-gate", "unreachable", "a gate is 1.25 to 1.65 m high", low_gate},
    Fault{"misplaced-key", "unreachable", "a key lies behind its own door", misplaced_key},
    Fault{"missing-key", "unreachable", "a locked door has no key", missing_key},
    Fault{"buried-item", "unreachable", "an item is inside a solid", buried_item},
    Fault{"wasted-key", "soft-lock", "a key that the goal needs can be spent on another door", wasted_key},
    Fault{"missing-floor", "fall-out", "a floor has a hole with nothing under it", missing_floor},
    Fault{"pit", "trap", "a pit is 1.4 to 3 m deep", pit},
    Fault{"blocked-spawn", "spawn-blocked", "a solid stands on the spawn", blocked_spawn},
    Fault{"z-fighting", "z-fighting", "an inlay lies in the floor's plane", z_fighting},
    Fault{"invisible-wall", "invisible-wall", "a collider has nothing drawn in it", invisible_wall},
    Fault{"ghost-floor", "ghost-floor", "the paving over a pit has no collider", ghost_floor},
    Fault{"module-overlap", "module-overlap", "a room has a second floor in the first", module_overlap},
    Fault{"floating-prop", "floating-prop", "a crate hangs in the air", floating_prop},
    Fault{"back-face", "back-face", "a monument is inside out", back_face},
    Fault{"door-to-nowhere", "door-to-nowhere", "a door stands against a wall", door_to_nowhere},
};

}  // namespace

std::vector<FaultSpec> fault_specs() {
  std::vector<FaultSpec> specs;
  specs.reserve(faults.size());
  for (const Fault& fault : faults) specs.push_back({fault.name, fault.code, fault.meaning});
  return specs;
}

PlantedFault plant_fault(Plan& plan, const std::string& kind, Random& random) {
  const Fault& fault = *std::ranges::find(faults, kind, &Fault::name);
  return {fault.name, fault.code, snapped(fault.plant(plan, random))};
}

}  // namespace levelproof::dungeon
