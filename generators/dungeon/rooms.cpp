// Derives the graph of rooms and portals from a dungeon's plan.
#include "generators/dungeon/plan.h"
#include "level/mesh/polygon.h"
#include "level/rooms/build_graph.h"

namespace levelproof::dungeon {
namespace {

constexpr double chamber_cell_m = 1;
constexpr double tunnel_cell_m = 0.5;

Plane plane_of(const std::vector<Vec3>& polygon) {
  return Plane::through(mean_of(polygon), normalized(area_vector_of(polygon)));
}

// The floor between two cross-sections, counter-clockwise.
std::vector<Vec3> floor_between(const std::vector<Vec3>& near, const std::vector<Vec3>& far) {
  return {near.front(), near.back(), far.back(), far.front()};
}

Plane transition(const Plane& base, const Plane& incline, const Vec3& point) {
  return Plane::through(point, normalized(base.normal + incline.normal));
}

Stairs stairs_of(const Tunnel& tunnel) {
  const TunnelProfile profile = profile_of(tunnel);
  Stairs stairs{.lower_base = {up(1), profile.bottom}, .upper_base = {up(1), profile.top}};
  for (int step = profile.steps - 1; step >= 0; --step) {
    const double height = snapped(profile.step_height(step));
    stairs.steps.push_back({floor_between(section_of(tunnel, profile.step_share(step), height),
                                          section_of(tunnel, profile.step_share(step + 1), height)),
                            {up(1), height}});
  }
  const std::vector<Vec3> flight =
      floor_between(section_of(tunnel, profile.first_step, profile.top),
                    section_of(tunnel, profile.step_share(profile.steps + 1), profile.bottom));
  stairs.incline = plane_of(flight);
  stairs.upper_transition = transition(stairs.upper_base, stairs.incline, lerp(flight[0], flight[1], 0.5));
  stairs.lower_transition = transition(stairs.lower_base, stairs.incline, lerp(flight[2], flight[3], 0.5));
  return stairs;
}

double height_in(const Room& room, const Vec3& point) {
  if (room.stairs.empty()) return room.floor.height_at(point);
  const Stairs& stairs = room.stairs.front();
  for (const Tread& tread : stairs.steps) {
    if (encloses(tread.outline, point)) return tread.plane.offset;
  }
  const bool is_upper = stairs.incline.height_at(point) > (stairs.upper_base.offset + stairs.lower_base.offset) / 2;
  return (is_upper ? stairs.upper_base : stairs.lower_base).offset;
}

// A square that the outline cuts has the height of the nearest floor.
void map_heights(Room& room, double cell_size, const std::optional<Hole>& hole) {
  const Box bounds = box_around(room.outline);
  HeightMap& map = room.height_map;
  map = {bounds.min, cell_size, static_cast<int>(std::ceil(bounds.size().x / cell_size))};
  const Vec3 middle = mean_of(room.outline);
  for (int row = 0; row * cell_size < bounds.size().z; ++row) {
    for (int column = 0; column < map.columns; ++column) {
      Vec3 point = map.origin + Vec3{column + 0.5, 0, row + 0.5} * cell_size;
      const bool is_inside = encloses(room.outline, point);
      const bool is_hole = hole && horizontal_distance(hole->centre, point) < cell_size;
      std::optional<double>& height = map.heights.emplace_back();
      if (is_hole || (!is_inside && distance_to_outline(room.outline, point) > cell_size / std::numbers::sqrt2))
        continue;
      if (!is_inside) point = lerp(nearest_on_outline(room.outline, point), middle, 1e-3);
      height = std::round((height_in(room, point) - map.origin.y) * 1000) / 1000 + 0.0;
    }
  }
}

Room room_of(const Chamber& chamber, int index) {
  Room room{.name = chamber_name(index),
            .outline = chamber.outline,
            .floor = {up(1), chamber.centre.y},
            .ceiling = chamber.ceiling,
            .pillars = chamber.pillars};
  map_heights(room, chamber_cell_m, chamber.hole);
  return room;
}

// A tunnel's ceiling is the lowest plane, level from side to side, that lies above the whole vault.
Room room_of(const Plan& plan, int index) {
  const Tunnel& tunnel = plan.tunnels[index];
  const TunnelProfile profile = profile_of(tunnel);
  Room room{.name = tunnel_name(plan, index),
            .kind = tunnel.is_stairs ? RoomKind::Stairs : RoomKind::Tunnel,
            .outline = floor_between(section_of(tunnel, 0, profile.top), section_of(tunnel, 1, profile.bottom))};
  room.floor = plane_of(room.outline);
  room.ceiling = {-room.floor.normal, infinity};
  for (const auto& [share, floor] :
       {std::pair{0.0, profile.top}, {profile.first_step, profile.top}, {1.0, profile.bottom}}) {
    for (const Vec3& point : section_of(tunnel, share, floor))
      room.ceiling.offset = std::min(room.ceiling.offset, dot(room.ceiling.normal, point));
  }
  if (tunnel.is_stairs) room.stairs.push_back(stairs_of(tunnel));
  map_heights(room, tunnel_cell_m, std::nullopt);
  return room;
}

}  // namespace

RoomGraph room_graph_of(const Plan& plan) {
  RoomGraph graph;
  for (int chamber = 0; chamber < std::ssize(plan.chambers); ++chamber)
    graph.rooms.push_back(room_of(plan.chambers[chamber], chamber));
  for (int tunnel = 0; tunnel < std::ssize(plan.tunnels); ++tunnel) {
    for (int end = 0; end < 2; ++end) {
      const Gate& gate = plan.tunnels[tunnel].gates[end];
      graph.portals.push_back({.name = gate_name(tunnel, end),
                               .rooms = {gate.chamber, static_cast<int>(graph.rooms.size())},
                               .polygon = gate.polygon});
    }
    graph.rooms.push_back(room_of(plan, tunnel));
  }
  for (const Door& door : plan.doors) graph.portals[2 * door.tunnel].door = door.name;
  complete(graph);
  return graph;
}

}  // namespace levelproof::dungeon
