// Plants holes in the ground, and spawns that cannot be used.
#include "generators/faults/faults.h"
#include "level/jump.h"

namespace levelproof::faults {
namespace {

constexpr double deepest_pit_m = 2.8;
constexpr double widest_apart_m = 1.2;

double any_shaft_width(Planting& planting) { return planting.random.uniform(0.7, 2); }

void pit(Planting& planting) {
  const Box shaft = planting.claim_shaft(any_shaft_width(planting), planting.size, true);
  planting.position = planting.at({shaft.centre().x, shaft.min.y, 0});
}

void missing_floor(Planting& planting) {
  constexpr double lined_m = 2;
  const Box shaft = planting.claim_shaft(any_shaft_width(planting), lined_m, false);
  if (planting.is_twin) planting.add_block("kill_planted", {shaft.min, shaft.max - up(lined_m / 2)});
  // The finding is where the body leaves the ground, which may be a jump away.
  planting.range = 3;
}

void blocked_spawn(Planting& planting) {
  constexpr double wall_x = 1.2;
  const double thickness = planting.random.uniform(0.4, 0.8);
  planting.claim_plinth({wall_x + thickness, hut_height_m, 1});
  planting.add_block("monument", centred(wall_x, wall_x + thickness, hut_height_m, 1));
  const Vec3 spawn{wall_x - planting.size, planting.random.uniform(0, 0.5), 0};
  planting.mark("spawn_91", spawn);
  planting.position = planting.at(spawn);
}

void crowded_spawns(Planting& planting) {
  planting.claim_plinth({widest_apart_m + porch_m, 0, porch_m});
  planting.mark("spawn_91", {porch_m / 2, 0.1, 0});
  planting.mark("spawn_92", {porch_m / 2 + planting.size, 0.1, 0});
}

// The plinth is long enough for the serpent. In the fault it starts in a closed stall.
void short_stall(Planting& planting) {
  const double side = planting.random.uniform(0.9, 1.4);
  const Box stall = centred(wall_m, wall_m + side, hut_height_m, side);
  planting.claim_plinth({Profile{}.bodies.at("serpent").length + 1, hut_height_m + wall_m, side + 2 * wall_m});
  if (!planting.is_twin) {
    planting.add_hut(stall);
    planting.add_block("hut_front", centred(0, wall_m, hut_height_m, side));
  }
  const Vec3 spawn{stall.centre().x, 0.1, 0};
  planting.mark("spawn_serpent_planted", spawn);
  planting.position = planting.at(spawn);
}

// Two teams take the place of the level's spawns. Between them stands a screen, which in the fault has a window.
void exposed_spawn(Planting& planting) {
  const Box screen = centred(1.2, 1.3, hut_height_m, 1.8);
  planting.starts = {MarkerKind::Spawn};
  planting.claim_plinth({screen.min.x + screen.max.x, hut_height_m, screen.size().z});
  planting.retire(MarkerKind::Spawn);
  const double half = planting.is_twin ? 0 : planting.random.uniform(0.1, 0.4);
  planting.add_front(screen, {{screen.min.x, 1, -half}, {screen.max.x, 1.9, half}});
  planting.mark("spawn_team_red_91", {porch_m / 2, 0.1, 0});
  planting.mark("spawn_team_blue_91", {screen.min.x + screen.max.x - porch_m / 2, 0.1, 0});
}

}  // namespace

std::vector<CommonFault> hazard_faults() {
  const Body player;
  return {
      {{"pit", "trap", "a pit is too deep to jump out of"}, pit, {{deepest_pit_m, highest_ledge(player), 0.4}}},
      {{"missing-floor", "fall-out", "a floor has a hole with nothing under it"}, missing_floor},
      {{"blocked-spawn", "spawn-blocked", "a spawn is in a solid, or too near to it"},
       blocked_spawn,
       {{-0.2, player.radius, 0.8}}},
      {{"crowded-spawns", "spawn-overlap", "two spawns are too near to each other"},
       crowded_spawns,
       {{0, 2 * player.radius, widest_apart_m}}},
      {{"short-stall", "no-room-to-turn", "a serpent starts in a stall that is too short for it"}, short_stall},
      {{"exposed-spawn", "spawn-exposed", "two teams' spawns see each other through a window"}, exposed_spawn},
  };
}

}  // namespace levelproof::faults
