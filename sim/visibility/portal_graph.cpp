#include "sim/visibility/portal_graph.h"

#include <cassert>

#include "core/lists.h"
#include "core/parallel.h"
#include "level/mesh/polygon.h"
#include "level/rooms/build_graph.h"
#include "sim/navigation/grid_search.h"

namespace levelproof {
namespace {

constexpr double on_border_m = 0.02;
// What lies in no room belongs to those that are this near.
constexpr double wall_thickness_m = 1;
// A portal may lie anywhere in the depth of its doorway.
constexpr double doorway_depth_m = 0.5;
constexpr double min_tile_m = 6;
constexpr double max_tiles_across_room = 32;
constexpr double sample_pitch_m = 1;
constexpr double door_sample_pitch_m = 0.07;
constexpr double max_samples_across = 100;

void add_once(std::vector<int>& cells, int cell) {
  const auto place = std::ranges::lower_bound(cells, cell);
  if (place == cells.end() || *place != cell) cells.insert(place, cell);
}

}  // namespace

PortalGraph::PortalGraph(const DrawnScene& scene, const WorldState& doors, int threads)
    : scene_(scene),
      rooms_(scene.level().room_graph.value()),
      tile_size_(min_tile_m),
      gates_of_(outdoors() + 1),
      meshes_in_(outdoors() + 1),
      cells_of_(scene.level().meshes.size()) {
  for (const Room& room : rooms_.rooms)
    tile_size_ = std::max(tile_size_, 2 * room.sphere.radius / max_tiles_across_room);
  for (int room = 0; room < outdoors(); ++room) {
    const Box bounds = rooms_.rooms[room].bounds.grown(wall_thickness_m);
    if (bounds.empty()) continue;
    for (int x = tile_of(bounds.min.x); x <= tile_of(bounds.max.x); ++x) {
      for (int z = tile_of(bounds.min.z); z <= tile_of(bounds.max.z); ++z)
        rooms_by_tile_[key_of({x, 0, z})].push_back(room);
    }
  }
  for (const Portal& portal : rooms_.portals) add_gate(portal, doors);
  const std::vector<int>& meshes = scene.meshes();
  parallel_for(static_cast<int>(meshes.size()), threads,
               [&](int i) { cells_of_[meshes[i]] = cells_of_mesh(scene.level().meshes[meshes[i]]); });
  for (const int mesh : meshes) {
    if (cells_of_[mesh].empty()) roomless_meshes_.push_back(mesh);
    for (const int cell : cells_of_[mesh]) meshes_in_[cell].push_back(mesh);
  }
}

void PortalGraph::add_gate(const Portal& portal, const WorldState& doors) {
  const Level& level = scene_.level();
  Gate gate{portal.rooms, portal.plane, portal.polygon, {}};
  if (gate.cells.size() == 1) gate.cells.push_back(outdoors());
  if (portal.volume >= 0) {
    for (const Vec3& corner : level.volumes[portal.volume].shape.vertices) {
      if (std::ranges::find(gate.corners, corner) == gate.corners.end()) gate.corners.push_back(corner);
      gate.half_depth = std::max(gate.half_depth, std::abs(gate.plane.distance_to(corner)));
    }
  }
  // A door that can be seen through, such as a grille, shuts no portal.
  const Vec3 middle = mean_of(gate.polygon);
  const Vec3 across = gate.plane.normal * (gate.half_depth + doorway_depth_m);
  Box doorway;
  for (const Vec3& corner : gate.polygon) doorway.add(Box{corner, corner}.grown(length(across)));
  const auto is_its_door = [&](int mesh) {
    const int door = level.meshes[mesh].door;
    return door >= 0 && !doors.is_open(door) && scene_.bounds_of(mesh).overlaps(doorway);
  };
  gate_bounds_.push_back(doorway.grown(wall_thickness_m / 2));
  if (std::ranges::any_of(scene_.meshes(), is_its_door)) {
    Shape shape;
    add_face(shape, gate.polygon);
    gate.is_shut = std::ranges::all_of(triangles_of(shape), [&](const Triangle& part) {
      return std::ranges::none_of(samples_of(part, door_sample_pitch_m),
                                  [&](const Vec3& at) { return scene_.is_clear(at - across, at + across); });
    });
  }
  std::vector<Plane>& rim = rims_.emplace_back();
  for_each_side(gate.polygon, [&](const Vec3& from, const Vec3& to) {
    const Vec3 normal = normalized(cross(to - from, gate.plane.normal));
    rim.push_back(Plane::through(from, dot(normal, middle - from) > 0 ? -normal : normal));
  });
  for (const int cell : gate.cells) gates_of_[cell].push_back(static_cast<int>(gates_.size()));
  assert(rims_.size() == gates_.size() + 1);
  gates_.push_back(std::move(gate));
}

// Whether no point of the box can be in any other room. Where no gate leads outdoors, it does not matter what is there.
bool PortalGraph::lies_only_in(const Box& box, const std::vector<int>& cells) const {
  if (cells.empty() || cells.front() == outdoors() || !gates_of_[outdoors()].empty() ||
      std::max(box.size().x, box.size().z) > 4 * tile_size_)
    return false;
  const auto is_listed = [&](int cell) { return has(cells, cell); };
  const auto adds_none = [&](int room) {
    if (!rooms_.rooms[room].bounds.grown(wall_thickness_m).overlaps(box)) return true;
    return is_listed(room) && std::ranges::all_of(gates_of_[room], [&](int gate) {
             return !gate_bounds_[gate].overlaps(box) || std::ranges::all_of(gates_[gate].cells, is_listed);
           });
  };
  for (int x = tile_of(box.min.x); x <= tile_of(box.max.x); ++x) {
    for (int z = tile_of(box.min.z); z <= tile_of(box.max.z); ++z) {
      const auto tile = rooms_by_tile_.find(key_of({x, 0, z}));
      if (tile != rooms_by_tile_.end() && !std::ranges::all_of(tile->second, adds_none)) return false;
    }
  }
  return true;
}

// A mesh is in every cell that any part of it is in, and in the room that it names.
std::vector<int> PortalGraph::cells_of_mesh(const Mesh& mesh) const {
  std::vector<int> own;
  std::vector<int> cells;
  Box sampled;
  const auto add_point = [&](const Vec3& point) {
    // The corners of a fine mesh lie far closer together than is needed.
    if (sampled.contains(point)) return;
    sampled = Box{point, point}.grown(2 * on_border_m);
    cells_at(point, cells);
    for (const int cell : cells) add_once(own, cell);
  };
  if (mesh.room >= 0) own.push_back(mesh.room);
  for (const Triangle& triangle : triangles_of(mesh.shape)) {
    if (lies_only_in(triangle.bounds, own)) continue;
    const double size = length(triangle.bounds.size());
    const double pitch = std::max(sample_pitch_m, size / max_samples_across);
    if (size > pitch) std::ranges::for_each(samples_of(triangle, pitch), add_point);
    for (int edge = 0; edge < 3; ++edge) {
      const int count = 1 + static_cast<int>(2 * distance(triangle.corners[edge], triangle.edge_end(edge)) / pitch);
      for (int i = 0; i < count; ++i) add_point(lerp(triangle.corners[edge], triangle.edge_end(edge), 1.0 * i / count));
    }
  }
  if (!own.empty() && own.front() == outdoors()) own.clear();
  return own;
}

double PortalGraph::distance_to(int room, const Vec3& point) const {
  const Room& here = rooms_.rooms[room];
  const double floor = std::min(here.floor.height_at(point), floor_height(here, point));
  const double aside = encloses(here.outline, point) ? 0 : distance_to_outline(here.outline, point);
  return std::max({0.0, aside, floor - point.y, -here.ceiling.distance_to(point)});
}

bool PortalGraph::is_in(int room, const Vec3& point) const {
  return rooms_.rooms[room].bounds.grown({on_border_m, wall_thickness_m, on_border_m}).contains(point) &&
         distance_to(room, point) <= on_border_m;
}

bool PortalGraph::is_in_gate(int gate, const Vec3& point) const {
  return std::abs(gates_[gate].plane.distance_to(point)) <=
             std::max(gates_[gate].half_depth + on_border_m, doorway_depth_m) &&
         std::ranges::all_of(rims_[gate], [&](const Plane& side) { return side.distance_to(point) <= on_border_m; });
}

void PortalGraph::cells_at(const Vec3& point, std::vector<int>& cells) const {
  cells.clear();
  const auto tile = rooms_by_tile_.find(key_of({tile_of(point.x), 0, tile_of(point.z)}));
  for (const double range : {on_border_m, wall_thickness_m}) {
    if (tile == rooms_by_tile_.end() || !cells.empty()) break;
    for (const int room : tile->second) {
      const Box near = rooms_.rooms[room].bounds.grown({range, wall_thickness_m, range});
      if (near.contains(point) && distance_to(room, point) <= range) cells.push_back(room);
    }
  }
  if (cells.empty()) return cells.push_back(outdoors());
  for (std::size_t i = 0; i < cells.size(); ++i) {
    for (const int gate : gates_of_[cells[i]]) {
      if (gates_[gate].is_shut || !is_in_gate(gate, point)) continue;
      for (const int cell : gates_[gate].cells) {
        if (cell != outdoors() && std::ranges::find(cells, cell) == cells.end()) cells.push_back(cell);
      }
    }
  }
  std::ranges::sort(cells);
}

// The gate is taken as a prism, as deep as its volume.
bool PortalGraph::passes(const Gate& gate, const Vec3& from, const Vec3& to) const {
  assert(&gate >= gates_.data() && &gate < gates_.data() + gates_.size());
  constexpr double min_depth_m = 1e-4;
  double first = 0;
  double last = 1;
  const auto clip = [&](const Plane& plane, double margin) {
    const double before = plane.distance_to(from) - margin;
    const double after = plane.distance_to(to) - margin;
    if (before > 0 && after > 0) last = -1;
    if (before > 0 && after <= 0) first = std::max(first, before / (before - after));
    if (before <= 0 && after > 0) last = std::min(last, before / (before - after));
  };
  clip(gate.plane, gate.half_depth + min_depth_m);
  clip({-gate.plane.normal, -gate.plane.offset}, gate.half_depth + min_depth_m);
  if (first > last) return false;
  for (const Plane& side : rims_[&gate - gates_.data()]) clip(side, 0);
  return first <= last;
}

std::vector<int> PortalGraph::cells_along(const Vec3& eye, const Vec3& end) const {
  std::vector<int> cells;
  cells_at(eye, cells);
  for (std::size_t i = 0; i < cells.size(); ++i) {
    for (const int index : gates_of_[cells[i]]) {
      const Gate& gate = gates_[index];
      if (gate.is_shut || !passes(gate, eye, end)) continue;
      for (const int cell : gate.cells) {
        if (std::ranges::find(cells, cell) == cells.end()) cells.push_back(cell);
      }
    }
  }
  return cells;
}

}  // namespace levelproof
