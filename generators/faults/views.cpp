// Plants faults that concern the camera, portals, lights and the cost of rendering a view.
#include <fmt/core.h>

#include "generators/faults/faults.h"
#include "generators/shapes.h"
#include "level/mesh/polygon.h"
#include "level/rooms/build_graph.h"
#include "level/rooms/room_graph_json.h"

namespace levelproof::faults {
namespace {

constexpr int max_placing_tries = 200;
// Enough to light the far wall of the next room.
constexpr double lamp_cd = 60;
constexpr double lamp_range_m = 40;

// An item lies round a U-turn, where no wall is 1.5 m away. The twin's walls are low enough to look over.
void cramped_closet(Planting& planting) {
  constexpr double lane_m = 0.75;
  const Box inside = centred(porch_m, porch_m + 2 * lane_m, hut_height_m, 2 * lane_m + wall_m);
  planting.claim_plinth(extent_around(inside));
  const double height = planting.is_twin ? 0.25 : hut_height_m;
  if (!planting.is_twin) planting.add_hut(inside);
  planting.add_block("partition", centred(inside.min.x, inside.min.x + lane_m, height, wall_m));
  planting.add_block("hut_front",
                     {{inside.min.x - wall_m, 0, -wall_m / 2}, {inside.min.x, height, inside.max.z + wall_m}});
  const Vec3 item{inside.min.x + 0.1, 0.5, inside.max.z - lane_m / 2};
  planting.mark("item_planted", item);
  planting.position = planting.at(item);
}

// Leaves stand so close round the spawn that none can be seen past. The twin's are knee-high.
void thicket(Planting& planting) {
  constexpr double pitch_m = 0.25;
  const auto is_start = [](const Marker& marker) {
    return marker.kind == MarkerKind::Spawn && marker.body == player_body;
  };
  const int half_count = 12 + planting.random.below(5);
  const double half = half_count * pitch_m;
  const double height = planting.is_twin ? 0.4 : 4;
  Shape leaves;
  for (int i = -half_count; i < half_count; ++i) {
    const double at = (i + 0.5) * pitch_m;
    add_face(leaves, std::array<Vec3, 4>{{{at, 0, -half}, {at, height, -half}, {at, height, half}, {at, 0, half}}});
    add_face(leaves, std::array<Vec3, 4>{{{-half, 0, at}, {half, 0, at}, {half, height, at}, {-half, height, at}}});
  }
  const auto spawn = std::ranges::find_if(planting.level.markers, is_start);
  if (spawn == planting.level.markers.end()) refuse("a spawn");
  planting.free_ground = {spawn->position, planting.random.uniform(0, full_turn)};
  const int material = planting.material("thicket");
  planting.scene.materials[material].double_sided = true;
  planting.scene.nodes.push_back({.name = "nocol_thicket", .parts = {{planting.placed(leaves), material}}});
  planting.position = spawn->position;
  planting.range = 2 * half;
}

const RoomGraph& rooms_of(const Planting& planting) {
  if (!planting.level.room_graph || planting.level.room_graph->portals.size() < 2) refuse("rooms and portals");
  return *planting.level.room_graph;
}

// Removes a random portal from the room graph. The twin keeps it.
void missing_portal(Planting& planting) {
  const int count = static_cast<int>(rooms_of(planting).portals.size());
  RoomGraph graph = read_room_graph(planting.scene.room_graph);
  const auto portal = graph.portals.begin() + planting.random.below(count);
  planting.position = mean_of(portal->polygon);
  for (const Vec3& corner : portal->polygon)
    planting.range = std::max(planting.range, distance(corner, planting.position));
  if (!planting.is_twin) graph.portals.erase(portal);
  complete(graph);
  planting.scene.room_graph = room_graph_text(graph);
}

// Hangs a non-solid curtain in a portal. The twin's covers only the middle. In front of a door it would be a second
// fault, since a door that cannot be seen cannot be opened.
void blocked_portal(Planting& planting) {
  std::vector<Portal> doorless = rooms_of(planting).portals;
  std::erase_if(doorless, [](const Portal& portal) { return !portal.door.empty(); });
  if (doorless.empty()) refuse("a portal with no door");
  const Portal& portal = planting.random.pick(doorless);
  planting.position = mean_of(portal.polygon);
  const double cover = planting.is_twin ? planting.random.uniform(0.3, 0.8) : 1.05;
  std::vector<Vec3> outline = portal.polygon;
  for (Vec3& corner : outline) corner = lerp(planting.position, corner, cover);
  Shape curtain;
  add_face(curtain, outline);
  const int cloth = planting.material("curtain");
  planting.scene.materials[cloth].double_sided = true;
  planting.scene.nodes.push_back({.name = "nocol_curtain", .parts = {{curtain, cloth}}});
}

// Returns a point at chest height on a wall that has another room behind it, and the wall's inward normal.
std::pair<Vec3, Vec3> pick_party_wall(Planting& planting) {
  const RoomGraph& graph = rooms_of(planting);
  constexpr double clear_of_ends_m = 0.6;
  for (int tries = 0; tries < max_placing_tries; ++tries) {
    const Room& room = planting.random.pick(graph.rooms);
    const Wall& wall = planting.random.pick(room.walls);
    const Vec3 point = lerp(wall.from, wall.to, planting.random.uniform(0, 1)) + up(1.2);
    const Vec3 aside = left_of(wall.plane.normal) * clear_of_ends_m;
    const Vec3 behind = point - wall.plane.normal * 0.5;
    const auto is_behind = [&](const Room& other) {
      return &other != &room && holds(other, behind + aside) && holds(other, behind - aside);
    };
    if (std::min(horizontal_distance(point, wall.from), horizontal_distance(point, wall.to)) > clear_of_ends_m &&
        std::ranges::any_of(graph.rooms, is_behind))
      return {point, wall.plane.normal};
  }
  refuse("a thin wall between two rooms");
}

// Cuts a vertical slit in a wall, except in the twin. Returns the wall's inward normal.
Vec3 crack_a_wall(Planting& planting) {
  const auto [point, inwards] = pick_party_wall(planting);
  const Vec3 across = left_of(inwards);
  const double half_width = planting.random.uniform(0.01, 0.08);
  const double half_height = planting.random.uniform(0.2, 0.6);
  std::vector<Plane> slit;
  for (const Vec3& half : {inwards * 0.5, across * half_width, up(half_height)}) {
    slit.push_back(Plane::through(point + half, normalized(half)));
    slit.push_back(Plane::through(point - half, -normalized(half)));
  }
  if (!planting.is_twin) planting.cut(slit);
  planting.position = point;
  return inwards;
}

void cracked_wall(Planting& planting) { crack_a_wall(planting); }

void leaking_lamp(Planting& planting) {
  const Vec3 inwards = crack_a_wall(planting);
  planting.scene.lights.push_back({.name = "planted_lamp",
                                   .position = snapped(planting.position + inwards * planting.random.uniform(0.5, 1)),
                                   .intensity = lamp_cd,
                                   .range = lamp_range_m});
}

// Removes every light whose range comes within 5 m of the goal. The twin keeps them.
void dark_goal(Planting& planting) {
  constexpr double dark_m = 5;
  const auto goal = std::ranges::find(planting.level.markers, MarkerKind::Goal, &Marker::kind);
  if (goal == planting.level.markers.end()) refuse("a goal");
  const auto shines_there = [&](const Light& light) {
    return distance(light.position, goal->position) < light.range + dark_m;
  };
  if (std::ranges::all_of(planting.scene.lights, shines_there)) refuse("lights, some of them far from the goal");
  if (!planting.is_twin) std::erase_if(planting.scene.lights, shines_there);
  planting.position = goal->position;
  planting.range = 4 * dark_m;
}

// The finding can be anywhere that has a view of the statue.
void heavy_statue(Planting& planting) {
  planting.claim_plinth({1, 2, 1});
  const int triangles = (planting.is_twin ? 2000 : 102'000) + planting.random.below(20'000);
  planting.add("nocol_statue", statue_shape({0.5, 0, 0}, triangles));
  planting.range = infinity;
}

void lamp_cluster(Planting& planting) {
  planting.claim_plinth({1, 0, 1});
  const int count = planting.is_twin ? 1 + planting.random.below(4) : 33 + planting.random.below(8);
  for (int i = 0; i < count; ++i) {
    const Vec3 place{planting.random.uniform(0, 1), planting.random.uniform(0.3, 1),
                     planting.random.uniform(-0.5, 0.5)};
    planting.scene.lights.push_back(
        {.name = fmt::format("planted_lamp_{}", i + 1), .position = planting.at(place), .range = 1.2});
  }
  // The finding is at the middle of a mesh, which may be all of the ground.
  planting.range = infinity;
}

}  // namespace

std::vector<CommonFault> view_faults() {
  return {
      {{"cramped-closet", "camera-cramped", "an item is in a closet with no room for the camera"}, cramped_closet},
      {{"thicket", "camera-cramped", "the spawn is in leaves that hide the player from any camera"}, thicket},
      {{"missing-portal", "portal-missing", "a gate has no portal"}, missing_portal},
      {{"cracked-wall", "portal-missing", "a wall between two rooms has a slit"}, cracked_wall},
      {{"blocked-portal", "portal-blocked", "a curtain hangs in a portal"}, blocked_portal},
      {{"leaking-lamp", "light-leak", "a lamp shines through a slit into the next room"}, leaking_lamp},
      {{"dark-goal", "dark-route", "the lights round the goal are out"}, dark_goal},
      {{"heavy-statue", "over-budget", "a statue breaks device.triangles=100000"}, heavy_statue},
      {{"lamp-cluster", "too-many-lights", "lamps break device.lights_per_mesh=32"}, lamp_cluster},
  };
}

}  // namespace levelproof::faults
