#include "generators/faults/planting.h"

#include <fmt/core.h>

#include "core/text.h"
#include "generators/shapes.h"
#include "level/mesh/polygon.h"
#include "level/mesh/topology.h"

namespace levelproof::faults {
namespace {

constexpr double plinth_rise_m = 0.05;
constexpr double plinth_sink_m = 0.03;
constexpr double shaft_rim_m = 0.4;
constexpr double min_area_m2 = 1e-8;

// Rounds to floats, as a GLB does. Without `volatile`, g++ 12 vectorises two of the three roundings away.
Vec3 as_stored(const Vec3& point) {
  const volatile auto x = static_cast<float>(point.x);
  const volatile auto y = static_cast<float>(point.y);
  const volatile auto z = static_cast<float>(point.z);
  return {x, y, z};
}

Shape blocks(std::initializer_list<Box> boxes) {
  Shape shape;
  for (const Box& box : boxes) {
    if (std::min({box.size().x, box.size().y, box.size().z}) > 0) append(shape, box_shape(box));
  }
  return shape;
}

// Adds the parts of the triangle that lie in front of any plane. Returns false, and adds none, if that is all of it.
bool add_remains(std::span<const Vec3> triangle, std::span<const Plane> planes, Shape& remains) {
  std::vector<std::vector<Vec3>> outside;
  std::vector<Vec3> inside(triangle.begin(), triangle.end());
  for (const Plane& plane : planes) {
    outside.push_back(part_behind(inside, {-plane.normal, -plane.offset}));
    inside = part_behind(inside, plane);
    if (inside.size() < 3) return false;
  }
  for (std::vector<Vec3>& part : outside) {
    std::ranges::transform(part, part.begin(), as_stored);
    if (part.size() >= 3 && length(area_vector_of(part)) > min_area_m2) add_face(remains, part);
  }
  return true;
}

void cut_part(ScenePart& part, std::span<const Plane> planes) {
  Shape remains;
  const std::vector<Vec3>& vertices = part.shape.vertices;
  const auto is_cut = [&](const std::array<std::uint32_t, 3>& corners) {
    return add_remains(std::array{vertices[corners[0]], vertices[corners[1]], vertices[corners[2]]}, planes, remains);
  };
  if (std::erase_if(part.shape.triangles, is_cut) == 0) return;
  append(part.shape, remains);
  part.primitive = -1;
}

}  // namespace

Shape statue_shape(const Vec3& foot, int triangles) {
  constexpr int sides = 100;
  std::vector<Ring> rings(triangles / (2 * sides) + 1);
  for (std::size_t i = 0; i < rings.size(); ++i) {
    const double share = static_cast<double>(i) / static_cast<double>(rings.size());
    rings[i] = {1.8 * share, 0.3 + 0.1 * std::sin(full_turn * share)};
  }
  return lathe_shape(foot, rings, sides);
}

void refuse(std::string_view lack) {
  throw InputError(fmt::format("this fault needs {}; try another seed, or other rules", lack));
}

void Planting::claim(const Vec3& extent, double depth) {
  const std::optional<FreeGround> found = find_free_ground(level, starts, extent + up(plinth_rise_m), depth, random);
  if (!found) {
    refuse(fmt::format("free, level ground of {} by {} m with {} m of headroom{}", format_number(extent.x),
                       format_number(extent.z), format_number(extent.y), depth > 0 ? " and no volume under it" : ""));
  }
  free_ground = *found;
  free_ground.front.y += plinth_rise_m;
  free_ground.relief += plinth_rise_m + plinth_sink_m;
  position = at({extent.x / 2, 0, 0});
}

void Planting::claim_plinth(const Vec3& extent) {
  claim(extent);
  add_block("plinth", {{0, -free_ground.relief, -extent.z / 2}, {extent.x, 0, extent.z / 2}});
}

Box Planting::claim_shaft(double width, double depth, bool has_floor) {
  const double side = width + 2 * shaft_rim_m;
  constexpr double deepest_m = 3;
  // The twin's shaft is not as deep, and must still come to lie in the same place.
  claim({side, 0, side}, has_floor ? deepest_m : infinity);
  const Box shaft{{shaft_rim_m, -depth, -width / 2}, {shaft_rim_m + width, 0, width / 2}};
  const double bottom = -std::max(depth + wall_m, free_ground.relief);

  const Box hole = shaft.grown(shaft_rim_m / 2);
  std::vector<Plane> planes =
      sides_of(std::array{at(hole.min), at({hole.min.x, hole.min.y, hole.max.z}),
                          at({hole.max.x, hole.min.y, hole.max.z}), at({hole.max.x, hole.min.y, hole.min.z})});
  planes.push_back(Plane::through(at({}), up(1)));
  if (has_floor) planes.push_back(Plane::through(at(up(bottom + wall_m / 2)), up(-1)));
  cut(planes);

  add("plinth",
      blocks({{{0, bottom, -side / 2}, {shaft.min.x, 0, side / 2}},
              {{shaft.max.x, bottom, -side / 2}, {side, 0, side / 2}},
              {{shaft.min.x, bottom, -side / 2}, {shaft.max.x, 0, shaft.min.z}},
              {{shaft.min.x, bottom, shaft.max.z}, {shaft.max.x, 0, side / 2}},
              {{shaft.min.x, bottom, shaft.min.z}, {shaft.max.x, has_floor ? -depth : bottom, shaft.max.z}}}));
  return shaft;
}

Vec3 Planting::at(const Vec3& local) const { return placed({{local}}).vertices.front(); }

Shape Planting::placed(const Shape& local) const {
  Shape shape = placed_shape(local, free_ground.front, free_ground.bearing, 1);
  std::ranges::transform(shape.vertices, shape.vertices.begin(), as_stored);
  return shape;
}

void Planting::add(const std::string& name, const Shape& local, const NodeExtras& extras) {
  scene.nodes.push_back({.name = name, .parts = {{placed(local), material("planted")}}, .extras = extras});
}

void Planting::add_block(const std::string& name, const Box& local, const NodeExtras& extras) {
  add(name, box_shape(local), extras);
}

void Planting::mark(const std::string& name, const Vec3& local, const NodeExtras& extras) {
  scene.nodes.push_back({.name = name, .origin = at(local), .extras = extras});
}

void Planting::add_hut(const Box& inside) {
  const auto& [low, high] = inside;
  const Box outside = inside.grown(wall_m);
  add("hut", blocks({{{low.x, 0, outside.min.z}, {outside.max.x, high.y, low.z}},
                     {{low.x, 0, high.z}, {outside.max.x, high.y, outside.max.z}},
                     {{high.x, 0, low.z}, {outside.max.x, high.y, high.z}},
                     {{low.x, high.y, outside.min.z}, outside.max}}));
}

void Planting::add_front(const Box& inside, const Box& opening) {
  const auto& [low, high] = opening;
  add("hut_front", blocks({{{low.x, 0, inside.min.z}, {high.x, inside.max.y, low.z}},
                           {{low.x, 0, high.z}, {high.x, inside.max.y, inside.max.z}},
                           {{low.x, high.y, low.z}, {high.x, inside.max.y, high.z}},
                           {{low.x, 0, low.z}, {high.x, low.y, high.z}}}));
}

void Planting::cut(std::span<const Plane> planes) {
  for (SceneNode& node : scene.nodes) {
    for (ScenePart& part : node.parts) cut_part(part, planes);
  }
}

void Planting::retire(MarkerKind kind) {
  for (const Marker& marker : level.markers) {
    const auto node = std::ranges::find(scene.nodes, marker.name, &SceneNode::name);
    if (marker.kind == kind && marker.body == player_body && node != scene.nodes.end())
      node->name.insert(0, "nocol_former_");
  }
}

int Planting::material(const std::string& name) {
  const auto index = std::ranges::find(scene.materials, name, &Material::name) - scene.materials.begin();
  if (index == std::ssize(scene.materials)) scene.materials.push_back({.name = name, .base_color = {0.8, 0.3, 0.1, 1}});
  return static_cast<int>(index);
}

}  // namespace levelproof::faults
