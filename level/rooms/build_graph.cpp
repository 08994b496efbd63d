#include "level/rooms/build_graph.h"

#include "core/polygon_2d.h"
#include "level/mesh/oriented_box.h"
#include "level/mesh/polygon.h"
#include "level/mesh/topology.h"

namespace levelproof {
namespace {

constexpr double portal_touch_m = 0.05;
constexpr double facing_range_m = 1;
constexpr int facing_steps = 10;
// A portal this near to a side of the outline, and to the floor, is a gap in that wall.
constexpr double portal_in_wall_m = 0.45;
constexpr double shortest_wall_m = 0.05;
// A body's feet sink a little at an edge, and a height map is coarser than the steps that it covers.
constexpr double floor_leeway_m = 0.35;

// The sorted intervals that portals take up in a wall, as fractions of the distance from `from` to `to`.
std::vector<std::pair<double, double>> gaps_in(const RoomGraph& graph, const Room& room, const Vec3& from,
                                               const Vec3& to) {
  const Vec3 along = horizontal(to - from);
  const Plane wall = Plane::through(from, normalized(left_of(along)));
  std::vector<std::pair<double, double>> gaps;
  for (const int index : room.portals) {
    const Portal& portal = graph.portals[index];
    const auto is_in_wall = [&](const Vec3& corner) { return std::abs(wall.distance_to(corner)) < portal_in_wall_m; };
    const Vec3 threshold = threshold_of(portal);
    if (!std::ranges::all_of(portal.polygon, is_in_wall) ||
        threshold.y > floor_height(room, threshold) + portal_in_wall_m)
      continue;
    const auto share = [&](const Vec3& corner) { return dot(corner - from, along) / length_squared(along); };
    const auto [first, last] = std::ranges::minmax(portal.polygon, {}, share);
    gaps.emplace_back(share(first), share(last));
  }
  std::ranges::sort(gaps);
  return gaps;
}

std::vector<Wall> walls_of(const RoomGraph& graph, const Room& room) {
  std::vector<Wall> walls;
  for_each_side(room.outline, [&](const Vec3& from, const Vec3& to) {
    const double width = horizontal_distance(from, to);
    if (width < shortest_wall_m) return;
    std::vector<std::pair<double, double>> gaps = gaps_in(graph, room, from, to);
    gaps.emplace_back(1, 1);
    double start = 0;
    for (const auto& [first, last] : gaps) {
      const double end = std::min(first, 1.0);
      if ((end - start) * width >= shortest_wall_m)
        walls.push_back({lerp(from, to, start), lerp(from, to, end), Plane::through(from, left_of(to - from) / width)});
      start = std::max(start, last);
    }
  });
  return walls;
}

Vec3 on_ceiling(const Room& room, const Vec3& point) { return horizontal(point) + up(room.ceiling.height_at(point)); }

void add_bounding_volumes(Room& room) {
  std::vector<Vec3> corners = room.outline;
  for (const Vec3& corner : room.outline) corners.push_back(on_ceiling(room, corner));
  room.bounds = {};
  for (const Vec3& corner : corners) room.bounds.add(corner);
  room.box = oriented_box_of(corners);
  room.sphere = {room.box.centre, 0};
  for (const Vec3& corner : corners)
    room.sphere.radius = std::max(room.sphere.radius, distance(corner, room.sphere.centre));
}

// The normal points away from the first room. A concave room may bend around its portal, so both sides are probed.
Plane plane_of(const RoomGraph& graph, const Portal& portal) {
  Plane plane = Plane::through(portal.polygon.front(), normalized(area_vector_of(portal.polygon)));
  if (portal.rooms.empty()) return plane;
  const Room& first = graph.rooms[portal.rooms.front()];
  const Vec3 middle = mean_of(portal.polygon);
  const bool is_ahead = holds(first, middle + plane.normal * portal_in_wall_m);
  const bool is_behind = holds(first, middle - plane.normal * portal_in_wall_m);
  const bool faces_it = is_ahead == is_behind ? plane.distance_to(first.box.centre) > 0 : is_ahead;
  return faces_it ? Plane{-plane.normal, -plane.offset} : plane;
}

// The plane, facing outwards, of the triangle of a convex shape whose area vector has the largest `measure`.
template <typename Measure>
Plane largest_face(const Shape& shape, const Measure& measure) {
  const Vec3 middle = bounds_of(shape).centre();
  std::pair<double, Plane> best{0, {}};
  for (const auto& [a, b, c] : shape.triangles) {
    const Vec3& corner = shape.vertices[a];
    Vec3 across = cross(shape.vertices[b] - corner, shape.vertices[c] - corner);
    if (dot(across, corner - middle) < 0) across = -across;
    if (measure(across) > best.first) best = {measure(across), Plane::through(corner, normalized(across))};
  }
  return best.second;
}

Room room_of(const Volume& volume, int index) {
  const Plane bottom = largest_face(volume.shape, [](const Vec3& across) { return -across.y; });
  const Plane top = largest_face(volume.shape, [](const Vec3& across) { return across.y; });
  Room room{.name = volume.name,
            .volume = index,
            .outline = convex_hull(volume.shape.vertices),
            .floor = {-bottom.normal, -bottom.offset},
            .ceiling = {-top.normal, -top.offset}};
  for (Vec3& corner : room.outline) corner.y = room.floor.height_at(corner);
  return room;
}

// The portal's polygon is the volume's silhouette, placed halfway through the volume.
Portal portal_of(const Volume& volume, int index) {
  const Vec3 normal = largest_face(volume.shape, [](const Vec3& across) { return length(across); }).normal;
  const PlaneAxes axes(bounds_of(volume.shape).centre(), normal);
  std::vector<Vec3> flat;
  for (const Vec3& vertex : volume.shape.vertices) flat.push_back(horizontal(axes.to_local(vertex)));
  Portal portal{.name = volume.name, .volume = index};
  for (const Vec3& corner : convex_hull(flat)) portal.polygon.push_back(axes.from_local(corner));
  return portal;
}

// A volume is convex, so for a concave room it is the largest triangle of the outline.
Shape shape_of(const Room& room) {
  std::vector<Vec3> outline = convex_hull(room.outline);
  if (signed_area_xz(outline) > signed_area_xz(room.outline) * (1 + 1e-3)) {
    Shape floor;
    add_face(floor, room.outline);
    const auto corners = [&](const auto& triangle) {
      return std::vector{floor.vertices[triangle[0]], floor.vertices[triangle[1]], floor.vertices[triangle[2]]};
    };
    outline = corners(std::ranges::max(floor.triangles, {}, [&](const auto& t) { return signed_area_xz(corners(t)); }));
  }
  std::vector<Vec3> top;
  for (Vec3& corner : outline) {
    corner.y = room.floor.height_at(corner);
    top.push_back(on_ceiling(room, corner));
  }
  Shape shape;
  add_solid(shape, {outline, top});
  return shape;
}

// A thin portal in a thick wall touches neither room, so it joins the rooms straight in front of it and behind it.
bool faces(const Portal& portal, const ConvexRegion& room) {
  const Vec3 middle = mean_of(portal.polygon);
  const Vec3 normal = normalized(area_vector_of(portal.polygon));
  for (int step = -facing_steps; step <= facing_steps; ++step) {
    if (room.contains(middle + normal * (facing_range_m * step / facing_steps), portal_touch_m)) return true;
  }
  return false;
}

void join_touching(RoomGraph& graph, const std::vector<Volume>& volumes) {
  std::vector<ConvexRegion> regions;
  regions.reserve(graph.rooms.size());
  for (const Room& room : graph.rooms) regions.emplace_back(volumes[room.volume].shape);
  for (Portal& portal : graph.portals) {
    if (portal.volume < 0) continue;
    const auto touches = [&](const ConvexRegion& room) {
      return std::ranges::any_of(volumes[portal.volume].shape.vertices,
                                 [&](const Vec3& corner) { return room.contains(corner, portal_touch_m); });
    };
    const bool lacks_a_side = std::ranges::count_if(regions, touches) < 2;
    for (int room = 0; room < std::ssize(regions); ++room) {
      if (touches(regions[room]) || (lacks_a_side && faces(portal, regions[room]))) portal.rooms.push_back(room);
    }
  }
}

}  // namespace

std::optional<double> HeightMap::height_at(const Vec3& point) const {
  if (heights.empty()) return std::nullopt;
  const double column = std::floor((point.x - origin.x) / cell_size);
  const double index = std::floor((point.z - origin.z) / cell_size) * columns + column;
  if (!(column >= 0 && column < columns && index >= 0 && index < static_cast<double>(heights.size())))
    return std::nullopt;
  const std::optional<double>& height = heights[static_cast<std::size_t>(index)];
  return height ? std::optional(origin.y + *height) : std::nullopt;
}

void complete(RoomGraph& graph) {
  for (Room& room : graph.rooms) {
    room.portals.clear();
    add_bounding_volumes(room);
  }
  for (int index = 0; index < std::ssize(graph.portals); ++index) {
    Portal& portal = graph.portals[index];
    portal.plane = plane_of(graph, portal);
    for (const int room : portal.rooms) graph.rooms[room].portals.push_back(index);
  }
  for (Room& room : graph.rooms) {
    if (room.walls.empty()) room.walls = walls_of(graph, room);
  }
}

void declare_rooms(Level& level, std::optional<RoomGraph> stored) {
  RoomGraph graph = std::move(stored).value_or(RoomGraph{});
  std::vector<Volume>& volumes = level.volumes;
  for (int i = 0; i < std::ssize(volumes); ++i) {
    if (volumes[i].kind == VolumeKind::Room) graph.rooms.push_back(room_of(volumes[i], i));
    if (volumes[i].kind == VolumeKind::Portal) graph.portals.push_back(portal_of(volumes[i], i));
  }
  if (graph.rooms.empty() && graph.portals.empty()) return;
  for (Room& room : graph.rooms) {
    if (room.volume >= 0) continue;
    room.volume = static_cast<int>(volumes.size());
    volumes.push_back({room.name, VolumeKind::Room, shape_of(room), "room graph"});
    volumes.back().is_stored_room = true;
  }
  join_touching(graph, volumes);
  complete(graph);
  level.room_graph = std::move(graph);
}

double floor_height(const Room& room, const Vec3& point) {
  return room.height_map.height_at(point).value_or(room.floor.height_at(point));
}

bool holds(const Room& room, const Vec3& point) {
  return room.bounds.grown({0, infinity, 0}).contains(point) && room.ceiling.distance_to(point) >= 0 &&
         point.y >= floor_height(room, point) - floor_leeway_m && encloses(room.outline, point);
}

std::string category_of(const Mesh& mesh) {
  constexpr double steepest_floor_normal_y = 0.7;
  constexpr double majority = 0.75;
  if (!mesh.category.empty() || mesh.door >= 0) return mesh.category.empty() ? "door" : mesh.category;
  double floor = 0;
  double wall = 0;
  double ceiling = 0;
  for (const auto& [a, b, c] : mesh.shape.triangles) {
    const Vec3 area =
        area_vector_of(std::array{mesh.shape.vertices[a], mesh.shape.vertices[b], mesh.shape.vertices[c]});
    (std::abs(area.y) < steepest_floor_normal_y * length(area) ? wall : area.y > 0 ? floor : ceiling) += length(area);
  }
  // A slab faces both ways.
  if (floor + ceiling > majority * (floor + wall + ceiling)) return floor >= ceiling / 2 ? "floor" : "ceiling";
  return wall > majority * (floor + wall + ceiling) ? "wall" : "mixed";
}

Vec3 threshold_of(const Portal& portal) {
  const OrientedBox box = oriented_box_of(portal.polygon);
  return box.centre - up(box.half_size.y);
}

std::string_view name_of(RoomKind kind) {
  constexpr std::array<std::string_view, 3> names{"chamber", "tunnel", "stairs"};
  return names.at(static_cast<std::size_t>(kind));
}

}  // namespace levelproof
