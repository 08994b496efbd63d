// Implements RoomIndex with a grid of room bounds, Dijkstra between rooms, and A* within a room.
#include "level/room_index.h"

#include "core/polygon_2d.h"
#include "core/shortest_paths.h"
#include "level/rooms/build_graph.h"

namespace levelproof {
namespace {

constexpr double min_cell_size_m = 8;
constexpr double max_cells_across_room = 32;
// Candidate waypoints are the corners of a polygon with this many sides around each column and each end of a wall.
constexpr int waypoints_per_obstacle = 8;
constexpr double waypoint_margin = 1.1;

void add_clearance(const Room& room, const Vec3& point, Clearance& least) {
  for (const Wall& wall : room.walls) {
    const Vec3 nearest = nearest_on_segment_xz(wall.from, wall.to, point);
    const double apart = horizontal_distance(nearest, point);
    if (apart < least.distance) least = {apart, nearest, false};
  }
  for (const Pillar& pillar : room.pillars) {
    const double apart = horizontal_distance(pillar.foot, point) - pillar.radius;
    if (apart < least.distance)
      least = {apart, pillar.foot + normalized(horizontal(point - pillar.foot)) * pillar.radius, true};
  }
}

// A body that is already too near to something may still move away from it.
bool is_clear(const Room& room, const Vec3& from, const Vec3& to, double radius) {
  constexpr double tie_m = 1e-9;
  const auto clears_wall = [&](const Wall& wall) {
    return segment_distance_xz(from, to, wall.from, wall.to) >=
           std::min(radius, segment_distance_xz(wall.from, wall.to, from)) - tie_m;
  };
  const auto clears_pillar = [&](const Pillar& pillar) {
    return segment_distance_xz(from, to, pillar.foot) >=
           std::min(radius + pillar.radius, horizontal_distance(from, pillar.foot)) - tie_m;
  };
  return std::ranges::all_of(room.pillars, clears_pillar) && std::ranges::all_of(room.walls, clears_wall);
}

std::vector<Vec3> waypoints_in(const Room& room, double radius) {
  std::vector<Vec3> waypoints;
  const auto add_around = [&](const Vec3& centre, double size) {
    for (int i = 0; i < waypoints_per_obstacle; ++i) {
      const Vec3 waypoint =
          centre + heading_of(2 * std::numbers::pi * i / waypoints_per_obstacle) * (size * waypoint_margin);
      Clearance clearance;
      add_clearance(room, waypoint, clearance);
      if (clearance.distance >= radius && encloses(room.outline, waypoint))
        waypoints.push_back(horizontal(waypoint) + up(floor_height(room, waypoint)));
    }
  };
  for (const Pillar& pillar : room.pillars) add_around(pillar.foot, pillar.radius + radius);
  for (std::size_t i = 0; i < room.walls.size(); ++i) {
    const Wall& wall = room.walls[i];
    const Wall& next = room.walls[(i + 1) % room.walls.size()];
    const bool is_joined = horizontal_distance(wall.to, next.from) < radius;
    if (!is_joined || turn_of(wall.from, wall.to, next.to) < 0) add_around(wall.to, radius);
    if (!is_joined) add_around(next.from, radius);
  }
  return waypoints;
}

}  // namespace

RoomIndex::RoomIndex(const RoomGraph& graph) : graph_(graph), cell_size_(min_cell_size_m) {
  for (const Room& room : graph.rooms)
    cell_size_ = std::max(cell_size_, 2 * room.sphere.radius / max_cells_across_room);
  for (int room = 0; room < std::ssize(graph.rooms); ++room) {
    const Box& bounds = graph.rooms[room].bounds;
    if (bounds.empty()) continue;
    for (long x = std::lround(bounds.min.x / cell_size_); x <= std::lround(bounds.max.x / cell_size_); ++x) {
      for (long z = std::lround(bounds.min.z / cell_size_); z <= std::lround(bounds.max.z / cell_size_); ++z)
        rooms_by_cell_[{x, z}].push_back(room);
    }
  }
}

int RoomIndex::room_at(const Vec3& point) const {
  const auto near = rooms_by_cell_.find({std::lround(point.x / cell_size_), std::lround(point.z / cell_size_)});
  if (near == rooms_by_cell_.end()) return -1;
  int best = -1;
  for (const int room : near->second) {
    if (holds(graph_.rooms[room], point) &&
        (best < 0 || floor_height(graph_.rooms[room], point) > floor_height(graph_.rooms[best], point)))
      best = room;
  }
  return best;
}

int RoomIndex::track(int last, const Vec3& point) const {
  if (last < 0) return room_at(point);
  if (holds(graph_.rooms[last], point)) return last;
  for (const int portal : graph_.rooms[last].portals) {
    for (const int next : graph_.portals[portal].rooms) {
      if (next != last && holds(graph_.rooms[next], point)) return next;
    }
  }
  return room_at(point);
}

Clearance RoomIndex::clearance(int room, const Vec3& point) const {
  Clearance least;
  add_clearance(graph_.rooms[room], point, least);
  for (const int index : graph_.rooms[room].portals) {
    const Portal& portal = graph_.portals[index];
    if (distance_to_outline(portal.polygon, point) >= least.distance) continue;
    for (const int next : portal.rooms) {
      if (next != room) add_clearance(graph_.rooms[next], point, least);
    }
  }
  return least;
}

// Dijkstra's search over the portals, each taken at its middle.
std::vector<int> RoomIndex::gates_towards(int goal) const {
  std::vector<Vec3> middles;
  middles.reserve(graph_.portals.size());
  for (const Portal& portal : graph_.portals) middles.push_back(threshold_of(portal));
  std::vector<int> gates(graph_.rooms.size(), -1);
  ShortestPaths<double> paths;
  for (const int portal : graph_.rooms[goal].portals)
    paths.offer(portal, distance(middles[portal], graph_.rooms[goal].box.centre));
  for (int portal = paths.settle_next(); portal >= 0; portal = paths.settle_next()) {
    for (const int room : graph_.portals[portal].rooms) {
      if (room != goal && gates[room] < 0) gates[room] = portal;
      for (const int next : graph_.rooms[room].portals)
        paths.offer(next, paths.cost_of(portal) + distance(middles[portal], middles[next]));
    }
  }
  return gates;
}

// A* over the visibility graph of the candidate waypoints.
std::vector<Vec3> RoomIndex::way_to_gate(int room, const Vec3& from, int portal, double radius) const {
  const Room& here = graph_.rooms[room];
  const Vec3 gate = threshold_of(graph_.portals[portal]);
  if (is_clear(here, from, gate, radius)) return {from, gate};
  std::vector<Vec3> points{from, gate};
  std::ranges::copy(waypoints_in(here, radius), std::back_inserter(points));
  ShortestPaths<double> paths;
  paths.offer(0, 0, -1);
  for (int at = paths.settle_next(); at >= 0 && at != 1; at = paths.settle_next()) {
    for (int next = 1; next < std::ssize(points); ++next) {
      const double cost = paths.cost_of(at) + horizontal_distance(points[at], points[next]);
      if (paths.would_improve(next, cost) && is_clear(here, points[at], points[next], radius))
        paths.offer(next, cost, at, cost + horizontal_distance(points[next], gate));
    }
  }
  std::vector<Vec3> path;
  for (const int point : paths.path_to(1)) path.push_back(points[point]);
  return path;
}

}  // namespace levelproof
