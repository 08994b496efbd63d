// Plants faults of geometry that the player would see or bump into, such as z-fighting and invisible walls.
#include "generators/faults/faults.h"
#include "generators/shapes.h"
#include "level/mesh/polygon.h"

namespace levelproof::faults {
namespace {

constexpr double highest_float_m = 0.9;

// Picks a random size for a block, claims a slightly larger plinth for it, and returns the block.
Box claim_for_block(Planting& planting, double min_height, double max_height) {
  constexpr double rim_m = 0.2;
  const Vec3 size{planting.random.uniform(0.6, 1.3), planting.random.uniform(min_height, max_height),
                  planting.random.uniform(0.6, 1.3)};
  planting.claim_plinth(size + Vec3{2 * rim_m, 0, 2 * rim_m});
  return centred(rim_m, rim_m + size.x, size.y, size.z);
}

void z_fighting(Planting& planting) {
  const double radius = planting.random.uniform(0.1, 0.7);
  planting.claim_plinth({2 * radius + 0.2, 0, 2 * radius + 0.2});
  Shape inlay;
  add_face(inlay, regular_polygon({radius + 0.1, planting.size, 0}, radius, 3 + planting.random.below(5), 0));
  planting.add("inlay", inlay);
  planting.scene.nodes.back().parts.front().material = planting.material("inlay");
}

void invisible_wall(Planting& planting) {
  const Box block = claim_for_block(planting, 1.9, 2.4);
  planting.add_block("clip_monument", block);
  if (planting.is_twin) planting.add_block("nocol_monument", {block.min + Vec3{0.1, 0, 0.1}, block.grown(-0.1).max});
}

void ghost_floor(Planting& planting) {
  const double width = planting.random.uniform(0.9, 2);
  const Box shaft = planting.claim_shaft(width, planting.random.uniform(0.45, 0.9), true);
  planting.add_block(planting.is_twin ? "paving" : "nocol_paving", {{shaft.min.x, -0.04, shaft.min.z}, shaft.max});
}

// A wall has a collider in Unreal's manner, which in the fault is only a post at one end.
void ghost_wall(Planting& planting) {
  constexpr double rim_m = 0.2;
  const Vec3 size{planting.random.uniform(0.1, 0.4), planting.random.uniform(1.9, 2.4),
                  planting.random.uniform(1.5, 2.5)};
  planting.claim_plinth(size + Vec3{2 * porch_m, 0, 2 * rim_m});
  const Box wall = centred(porch_m, porch_m + size.x, size.y, size.z);
  planting.add_block("screen", wall);
  planting.add_block("UCX_screen_00",
                     {wall.min, {wall.max.x, wall.max.y, planting.is_twin ? wall.max.z : wall.min.z + rim_m}});
}

// The corners of what the level's ceilings have behind all of the planes.
std::vector<Vec3> ceiling_within(const Level& level, std::span<const Plane> planes) {
  std::vector<Vec3> corners;
  for (const Mesh& mesh : level.meshes) {
    for (std::size_t i = 0; mesh.category == "ceiling" && i < mesh.shape.triangles.size(); ++i) {
      std::vector<Vec3> part;
      for (const std::uint32_t corner : mesh.shape.triangles[i]) part.push_back(mesh.shape.vertices[corner]);
      for (const Plane& plane : planes) part = part_behind(part, plane);
      std::ranges::copy(part, std::back_inserter(corners));
    }
  }
  return corners;
}

// Cuts a slit through the ceiling and all that is above it, except in the twin.
void void_visible(Planting& planting) {
  const double length = planting.random.uniform(0.5, 1.6);
  const double half = planting.random.uniform(0.005, 0.1);
  planting.claim({length, hut_height_m, 1});
  std::vector<Plane> slit = sides_of(std::array{planting.at({0, 0, -half}), planting.at({0, 0, half}),
                                                planting.at({length, 0, half}), planting.at({length, 0, -half})});
  slit.push_back(Plane::through(planting.at(up(hut_height_m)), up(-1)));
  const std::vector<Vec3> ceiling = ceiling_within(planting.level, slit);
  if (ceiling.empty()) refuse("a ceiling");
  planting.position.y = std::ranges::min(ceiling, {}, &Vec3::y).y;
  if (!planting.is_twin) planting.cut(slit);
}

// Two slabs of floor, which in the twin lie side by side.
void module_overlap(Planting& planting) {
  const double side = planting.random.uniform(1.5, 2);
  const double shift = planting.random.uniform(0.1, 0.4);
  planting.claim({2 * side, 0, side});
  const Box first{{0, -planting.free_ground.relief, -side / 2}, {side, 0, side / 2}};
  const Vec3 apart{planting.is_twin ? side : shift, 0, 0};
  planting.add_block("first_floor", first);
  planting.add_block("second_floor", {first.min + apart, first.max + apart});
}

void floating_prop(Planting& planting) {
  const double side = planting.random.uniform(0.4, 0.9);
  planting.claim_plinth({side + 0.4, side + highest_float_m, side + 0.4});
  const Box crate = centred(0.2, 0.2 + side, side, side);
  planting.add_block("crate", {crate.min + up(planting.size), crate.max + up(planting.size)});
}

void back_face(Planting& planting) {
  Shape monument = box_shape(claim_for_block(planting, 1.2, 2.4));
  if (!planting.is_twin) flip_winding(monument);
  planting.add("monument", monument);
}

// In the fault the hut is filled up to its door.
void door_to_nowhere(Planting& planting) {
  const Box inside = centred(porch_m, porch_m + 1.3, hut_height_m, 1.1);
  planting.claim_plinth(extent_around(inside));
  planting.add_hut(inside);
  const double back_of_door = inside.min.x + 0.1;
  const double wall = back_of_door + planting.random.uniform(0, 0.4);
  planting.add_block("door_hut", {inside.min, {back_of_door, inside.max.y, inside.max.z}}, {.locked = true});
  planting.mark("key_hut", {porch_m / 2, 0.5, 0});
  if (!planting.is_twin) planting.add_block("filling", {{wall, 0, inside.min.z}, inside.max});
}

}  // namespace

std::vector<CommonFault> geometry_faults() {
  return {
      {{"z-fighting", "z-fighting", "an inlay lies in the floor's plane"}, z_fighting, {{0, 0.001, 0.01}}},
      {{"invisible-wall", "invisible-wall", "a collider has nothing drawn in it"}, invisible_wall},
      {{"ghost-floor", "ghost-floor", "the paving over a pit has no collider"}, ghost_floor},
      {{"ghost-wall", "ghost-wall", "a wall's collider covers only one end of it"}, ghost_wall},
      {{"void-visible", "void-visible", "a ceiling has a crack with nothing above it"}, void_visible},
      {{"module-overlap", "module-overlap", "two slabs of floor lie in each other"}, module_overlap},
      {{"floating-prop", "floating-prop", "a crate hangs in the air"}, floating_prop, {{highest_float_m, 0.05, 0}}},
      {{"back-face", "back-face", "a monument is inside out"}, back_face},
      {{"door-to-nowhere", "door-to-nowhere", "a door stands against a wall"}, door_to_nowhere},
  };
}

}  // namespace levelproof::faults
