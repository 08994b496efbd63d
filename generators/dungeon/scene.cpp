// Builds the meshes, materials and lights of a dungeon from its plan. Every surface faces the open space.
#include <fmt/core.h>

#include "generators/dungeon/masonry.h"
#include "generators/dungeon/plan.h"
#include "level/mesh/polygon.h"
#include "level/mesh/topology.h"
#include "level/rooms/room_graph_json.h"

namespace levelproof::dungeon {
namespace {

constexpr double frame_width_m = 0.32;
constexpr double frame_depth_m = 0.14;
constexpr double door_setback_m = 0.25;
constexpr double door_thickness_m = 0.16;
// A door reaches this far into the walls, so that no crack shows beside it.
constexpr double door_overlap = 1.04;
constexpr double hole_radius_m = 1;
constexpr double torch_range_m = 11;
constexpr double torch_intensity_cd = 15;
constexpr double passage_torch_spacing_m = 9;

using Polyline = std::vector<Vec3>;

Polyline closed(Polyline ring) {
  ring.push_back(ring.front());
  return ring;
}

Polyline moved(Polyline points, const Vec3& offset) {
  for (Vec3& point : points) point += offset;
  return points;
}

Color shaded(const Color& color, double share) { return {color[0] * share, color[1] * share, color[2] * share}; }

// In the order of `MaterialKind`.
void add_materials(Scene& scene, const Style& style) {
  const auto add = [&](const Color& color, std::optional<Texture> texture = {}, const Color& emission = {}) {
    const auto index = static_cast<int>(scene.materials.size());
    scene.materials.push_back({.name = std::string(name_of(static_cast<MaterialKind>(index))),
                               .base_color = {color[0], color[1], color[2], 1},
                               .emission = emission});
    if (texture) scene.textures[index] = std::move(*texture);
  };
  add(style.paving, masonry_texture(4, 4, 4));
  add(style.stone, masonry_texture(3, 8, 4));
  add(shaded(style.stone, 0.7), masonry_texture(5, 4, 2));
  add(style.trim, masonry_texture(2.4, 4, 1));
  add(shaded(style.trim, 1.1), masonry_texture(2, 4, 2));
  add(shaded(style.paving, 1.5));
  add({0.25, 0.12, 0.05}, masonry_texture(2, 8, 1));
  add({0.06, 0.05, 0.04});
  add(style.fire, {}, style.fire);
  add(shaded(style.trim, 0.75));
  add({0.9, 0.65, 0.1}, {}, {0.3, 0.2, 0.02});
  add({0.55, 0.2, 0.1});
  add({0.2, 0.7, 0.75}, {}, {0.05, 0.3, 0.35});
}

// The gate's outline, moved outwards by the width of its frame.
Polyline outer_frame(const Gate& gate) {
  const Vec3 normal = heading_of(gate.bearing);
  const Polyline& inner = gate.polygon;
  const auto outwards = [&](std::size_t side) { return normalized(cross(inner[side + 1] - inner[side], normal)); };
  Polyline outer;
  for (std::size_t i = 0; i < inner.size(); ++i) {
    const Vec3 before = outwards(i == 0 ? 0 : i - 1);
    const Vec3 after = outwards(std::min(i, inner.size() - 2));
    outer.push_back(inner[i] + (before + after) * (frame_width_m / (1 + dot(before, after))));
  }
  return outer;
}

Shape frame_of(const Gate& gate) {
  const Vec3 inwards = heading_of(gate.bearing) * -frame_depth_m;
  const Polyline outer = outer_frame(gate);
  Shape shape;
  add_strip(shape, gate.polygon, moved(gate.polygon, inwards));
  add_strip(shape, moved(gate.polygon, inwards), moved(outer, inwards));
  add_strip(shape, moved(outer, inwards), outer);
  return shape;
}

// A column's foot is too steep to stand on, and its capital reaches into the inclined ceiling.
Shape column_of(const Pillar& pillar, int sides) {
  const double base = pillar.radius;
  const double shaft = 0.72 * base;
  return lathe_shape(pillar.foot,
                     {{0, base}, {0.45, shaft}, {pillar.height - 0.6, 0.85 * shaft}, {pillar.height + 0.08, base}},
                     sides);
}

class SceneMaker {
 public:
  explicit SceneMaker(const Plan& plan) : plan_(plan), gates_(plan.chambers.size()) {
    for (const Tunnel& tunnel : plan.tunnels) {
      for (const Gate& gate : tunnel.gates) gates_[gate.chamber].push_back(&gate);
    }
  }

  Scene run() {
    add_materials(scene_, plan_.settings.style);
    for (int chamber = 0; chamber < std::ssize(plan_.chambers); ++chamber) add_chamber(chamber);
    for (int tunnel = 0; tunnel < std::ssize(plan_.tunnels); ++tunnel) add_tunnel(tunnel);
    for (const Door& door : plan_.doors) add_door(door);
    for (const Piece& piece : plan_.pieces) {
      room_ = chamber_name(piece.chamber);
      add(piece.name, piece.position, piece.material, piece.shape, piece.extras);
    }
    scene_.room_graph = room_graph_text(room_graph_of(plan_));
    return std::move(scene_);
  }

 private:
  void add(std::string name, const Vec3& origin, MaterialKind material, Shape shape, NodeExtras extras = {}) {
    for (Vec3& vertex : shape.vertices) vertex = snapped(vertex);
    SceneNode& node = scene_.nodes.emplace_back(
        SceneNode{.name = std::move(name), .origin = snapped(origin), .extras = std::move(extras)});
    node.extras.room = room_;
    if (shape.triangles.empty()) return;
    node.extras.category = name_of(material);
    node.parts.push_back({std::move(shape), static_cast<int>(material)});
  }

  // The room's name comes last, because a node whose name began with it would be read as a room volume.
  void add_surface(const Vec3& origin, MaterialKind material, Shape shape) {
    add(fmt::format("{}_of_{}", name_of(material), room_), origin, material, std::move(shape));
  }

  void add_chamber(int index) {
    const Chamber& chamber = plan_.chambers[index];
    room_ = chamber_name(index);
    Polyline top = chamber.outline;
    for (Vec3& corner : top) corner.y = chamber.ceiling.height_at(corner);
    Shape ceiling;
    add_face(ceiling, Polyline(top.rbegin(), top.rend()));
    add_surface(chamber.centre, MaterialKind::Floor, floor_of(index));
    add_surface(chamber.centre, MaterialKind::Wall, walls_of(index, top));
    add_surface(chamber.centre, MaterialKind::Ceiling, ceiling);
    Shape frames;
    for (const Gate* gate : gates_[index]) append(frames, frame_of(*gate));
    add_surface(chamber.centre, MaterialKind::Gate, frames);
    int number = 0;
    for (const Pillar& pillar : chamber.pillars) {
      add(fmt::format("column_{}_of_{}", ++number, room_), pillar.foot, MaterialKind::Column,
          column_of(pillar, plan_.settings.style.column_sides));
    }
    for (const Torch& torch : chamber.torches) add_torch(torch);
  }

  [[nodiscard]] const Gate* gate_in(int chamber, std::size_t wall) const {
    const auto found = std::ranges::find(gates_[chamber], static_cast<int>(wall), &Gate::wall);
    return found == gates_[chamber].end() ? nullptr : *found;
  }

  // A fan or a ring, with a vertex at each jamb, so that it shares every edge with its neighbours.
  [[nodiscard]] Shape floor_of(int index) const {
    const Chamber& chamber = plan_.chambers[index];
    Polyline rim;
    for (std::size_t wall = 0; wall < chamber.outline.size(); ++wall) {
      rim.push_back(chamber.outline[wall]);
      if (const Gate* gate = gate_in(index, wall)) rim.insert(rim.end(), {gate->polygon.back(), gate->polygon.front()});
    }
    Shape shape;
    if (!chamber.hole) {
      for_each_side(rim, [&](const Vec3& from, const Vec3& to) {
        add_face(shape, std::array{from, to, chamber.centre});
      });
      return shape;
    }
    Polyline brink = rim;
    for (Vec3& corner : brink)
      corner = chamber.hole->centre + (corner - chamber.centre) * (hole_radius_m / chamber.radius);
    add_strip(shape, closed(rim), closed(brink));
    if (!std::isfinite(chamber.hole->depth)) return shape;
    const Polyline bottom = moved(brink, up(-chamber.hole->depth));
    add_strip(shape, closed(brink), closed(bottom));
    for_each_side(bottom, [&](const Vec3& from, const Vec3& to) {
      add_face(shape, std::array{from, to, chamber.hole->centre - up(chamber.hole->depth)});
    });
    return shape;
  }

  [[nodiscard]] Shape walls_of(int index, const Polyline& top) const {
    const Polyline& outline = plan_.chambers[index].outline;
    Shape shape;
    for (std::size_t wall = 0; wall < outline.size(); ++wall) {
      const std::size_t next = (wall + 1) % outline.size();
      Polyline corners{outline[next]};
      if (const Gate* gate = gate_in(index, wall))
        corners.insert(corners.end(), gate->polygon.begin(), gate->polygon.end());
      corners.insert(corners.end(), {outline[wall], top[wall], top[next]});
      add_face(shape, corners);
    }
    return shape;
  }

  void add_tunnel(int index) {
    const Tunnel& tunnel = plan_.tunnels[index];
    const TunnelProfile profile = profile_of(tunnel);
    room_ = tunnel_name(plan_, index);
    std::vector<Polyline> sections{section_of(tunnel, 0, profile.top), section_of(tunnel, 1, profile.bottom)};
    if (tunnel.is_stairs) {
      // The walls reach down to the steps' inner corners.
      sections.insert(sections.begin() + 1, {section_of(tunnel, profile.first_step, profile.top),
                                             section_of(tunnel, profile.first_step, profile.step_height(0)),
                                             section_of(tunnel, profile.last_step, profile.bottom)});
      std::copy(sections[1].begin() + 1, sections[1].end() - 1, sections[2].begin() + 1);
    }
    Shape floor;
    Shape walls;
    Shape vault;
    for (std::size_t i = 1; i < sections.size(); ++i) {
      const std::span near(sections[i - 1]);
      const std::span far(sections[i]);
      if (near[1] == far[1]) continue;
      add_strip(walls, far.first(2), near.first(2));
      add_strip(vault, far.subspan(1, far.size() - 2), near.subspan(1, far.size() - 2));
      add_strip(walls, far.last(2), near.last(2));
      if (!tunnel.is_stairs || near[0].y == far[0].y)
        add_face(floor, std::array{near[0], near.back(), far.back(), far[0]});
    }
    const Vec3 middle = lerp(tunnel.gates[0].foot, tunnel.gates[1].foot, 0.5);
    add_surface(middle, MaterialKind::Floor, floor);
    add_surface(middle, MaterialKind::Wall, walls);
    add_surface(middle, MaterialKind::Ceiling, vault);
    if (tunnel.is_stairs) add_surface(middle, MaterialKind::Stairs, steps_of(tunnel));
    light_tunnel(tunnel);
  }

  [[nodiscard]] static Shape steps_of(const Tunnel& tunnel) {
    const TunnelProfile profile = profile_of(tunnel);
    Polyline left;
    Polyline right;
    for (int step = 0; step <= profile.steps; ++step) {
      for (const int level : {step - 1, step}) {
        const Polyline section = section_of(tunnel, profile.step_share(step), profile.step_height(level));
        left.push_back(section.front());
        right.push_back(section.back());
      }
    }
    Shape shape;
    add_strip(shape, right, left);
    return shape;
  }

  // Each torch stands on the upright part of the wall.
  void light_tunnel(const Tunnel& tunnel) {
    const TunnelProfile profile = profile_of(tunnel);
    const auto& [first, second] = tunnel.gates;
    const int count =
        static_cast<int>(std::ceil(horizontal_distance(first.foot, second.foot) / passage_torch_spacing_m));
    const Vec3 facing = -normalized(left_of(second.polygon.back() - first.polygon.front()));
    for (int i = 0; i < count; ++i) {
      const double share = (i + 0.5) / count;
      const double descent = (share - profile.first_step) / (profile.last_step - profile.first_step);
      const Polyline section =
          section_of(tunnel, share, std::lerp(profile.top, profile.bottom, std::clamp(descent, 0.0, 1.0)));
      add_torch({section[1] - up(0.1), facing});
    }
  }

  // Torches are not solid, so that nothing catches on them.
  void add_torch(const Torch& torch) {
    const std::string name = fmt::format("torch_{}", scene_.lights.size() + 1);
    const Vec3 bowl = torch.position + torch.facing * 0.24;
    Shape holder = lathe_shape(bowl, {{-0.25, 0.02}, {0.1, 0.045}, {0.22, 0.12}}, 5);
    append(holder, block_shape(torch.position + torch.facing * 0.08, {0.36, 0.05, 0.05}, bearing_of(torch.facing)));
    add("nocol_" + name, torch.position, MaterialKind::Torch, holder);
    add("nocol_flame_of_" + name, bowl, MaterialKind::Flame,
        lathe_shape(bowl, {{0.21, 0.04}, {0.31, 0.085}, {0.52, 0.005}}, 5));
    scene_.lights.push_back({.name = name,
                             .position = snapped(bowl + torch.facing * 0.25 + up(0.4)),
                             .direction = {0, 0, -1},
                             .color = plan_.settings.style.fire,
                             .intensity = torch_intensity_cd,
                             .range = torch_range_m});
  }

  void add_door(const Door& door) {
    const Tunnel& tunnel = plan_.tunnels[door.tunnel];
    const Gate& gate = tunnel.gates[0];
    const double length = horizontal_distance(gate.foot, tunnel.gates[1].foot);
    const auto face_at = [&](double setback) {
      Polyline face = section_of(tunnel, setback / length, gate.foot.y);
      const Vec3 middle = mean_of(face);
      for (Vec3& corner : face) corner = lerp(middle, corner, door_overlap);
      return face;
    };
    Shape shape;
    add_solid(shape, {face_at(door_setback_m), face_at(door_setback_m + door_thickness_m)});
    room_ = tunnel_name(plan_, door.tunnel);
    add(door.name, gate.foot, MaterialKind::Door, shape, {.locked = true, .slide = up(snapped(gate.height))});
  }

  const Plan& plan_;
  std::vector<std::vector<const Gate*>> gates_;  // by chamber
  Scene scene_;
  std::string room_;  // that new nodes belong to
};

}  // namespace

Scene scene_of(const Plan& plan) { return SceneMaker(plan).run(); }

}  // namespace levelproof::dungeon
