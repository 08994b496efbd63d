#include "scenarios/portals/leaks.h"

#include "core/golden_angle.h"
#include "core/parallel.h"
#include "level/mesh/polygon.h"
#include "sim/visibility/smooth_edges.h"

namespace levelproof {
namespace {

constexpr std::size_t viewpoints_asked = 32;
constexpr double bundle_radius_m = 0.0047;
constexpr double rim_offset_m = 0.005;
constexpr double flat_within_m = 0.0002;
constexpr double flat_within_deg = 2;
constexpr int bundle_rays = 8;
constexpr double rim_pitch_m = 0.7;
constexpr double shortest_rim_m = 0.009;
constexpr double max_rim_samples = 200;
// A ray starts this far in front of the rim, or as far as there is room.
constexpr double run_up_m = 1;
constexpr double min_run_up_m = 0.25;
constexpr double near_border_m = 0.8;
constexpr double off_surface_m = 0.02;
// The viewpoints cast their rays in turns. All but the first are cast only if there is a leak, to outline it.
constexpr int rays_per_viewpoint = 32;
constexpr int turns_of_rays = 4;
constexpr std::size_t viewpoints_per_task = 256;
constexpr std::size_t triangles_per_task = 256;
constexpr double min_square_cosine = 0.995;
// Of the two faces at a square edge, the one that points more this way looks past it. No usual edge makes that a tie.
constexpr Vec3 leading_direction{0.31, 0.87, 0.53};
constexpr int slants_in_right_angle = 9;
constexpr std::size_t max_homes_tried = 8;
constexpr int bisections = 12;

bool share_any(const std::vector<int>& some, const std::vector<int>& others) {
  return std::ranges::find_first_of(some, others) != some.end();
}

class LeakFinder {
 public:
  LeakFinder(const PortalGraph& graph, const Viewpoints& viewpoints)
      : graph_(graph), scene_(graph.scene()), viewpoints_(viewpoints) {}

  // With `shows_back`, its winding does not say where the inside of a corner is.
  void look_past_edges(const Shape& shape, const std::vector<std::uint8_t>& flat_edges, std::size_t first,
                       bool shows_back) {
    for (std::size_t face = first; face < std::min(first + triangles_per_task, shape.triangles.size()); ++face) {
      const auto& [a, b, c] = shape.triangles[face];
      const Triangle triangle = make_triangle(shape.vertices[a], shape.vertices[b], shape.vertices[c]);
      for (int edge = 0; edge < 3 && area_of(triangle) > 0; ++edge) {
        const Vec3 along = triangle.edge_end(edge) - triangle.corners[edge];
        if (has_bit(flat_edges[face], edge) || length(along) < shortest_rim_m) continue;
        const Vec3 outwards = normalized(cross(along, triangle.normal));
        const int count = 1 + static_cast<int>(std::min(max_rim_samples, length(along) / rim_pitch_m));
        for (int i = 0; i < count; ++i)
          look_past(triangle.corners[edge] + along * ((i + 0.5) / count), outwards, triangle.normal, shows_back);
      }
    }
  }

  // Casts rays on a golden spiral that is turned a little further for each viewpoint.
  void look_around(int room, std::size_t first, int turn) {
    const std::vector<Vec3>& eyes = viewpoints_.in(room);
    for (std::size_t eye = first; eye < std::min(first + viewpoints_per_task, eyes.size()); ++eye) {
      for (int i = static_cast<int>(eye + turn) % turns_of_rays; i < rays_per_viewpoint; i += turns_of_rays) {
        const double rise = 1 - 2 * (i + 0.5) / rays_per_viewpoint;
        const Vec3 heading = heading_of(golden_angle_rad * static_cast<double>(eye * rays_per_viewpoint + i + 1));
        look(eyes[eye], heading * std::sqrt(1 - square(rise)) + up(rise * std::abs(rise)));
      }
    }
  }

  std::vector<Leak> leaks;
  std::vector<int> seen_from_behind;  // meshes

 private:
  [[nodiscard]] bool is_near_border(const Vec3& point) {
    graph_.cells_at(point, cells_);
    if (cells_.size() > 1) return true;
    if (cells_.front() == graph_.outdoors()) return false;
    const Room& room = graph_.rooms().rooms[cells_.front()];
    return distance_to_outline(room.outline, point) < near_border_m || room.floor.distance_to(point) < near_border_m ||
           room.ceiling.distance_to(point) < near_border_m;
  }

  void look_past(const Vec3& point, const Vec3& outwards, const Vec3& normal, bool shows_back) {
    const Vec3 beside = point + outwards * rim_offset_m;
    // Neither a surface that goes on flat, nor the inside of a corner, is a rim.
    if (!scene_.is_clear(beside + normal * flat_within_m, beside - normal * flat_within_m)) return;
    const auto across = [&](double side) {
      const Vec3 over = point + normal * (side * rim_offset_m);
      return scene_.first_between(over - outwards * rim_offset_m, over + outwards * rim_offset_m);
    };
    const bool is_closed = across(1).has_value();
    if ((is_closed && !shows_back) || !is_near_border(point)) return;
    const std::optional<Sighting> behind = across(-1);
    if (is_closed && behind) return;
    // The two faces of a square edge would draw the same lines.
    if (behind && dot(behind->normal, outwards) > min_square_cosine &&
        dot(behind->normal - normal, leading_direction) > 0)
      return;
    // The face may be the wall that has the hole, or the side of the hole.
    look_through(beside, normal);
    look_through(point + normal * rim_offset_m, outwards);
    look_round(point, outwards, normal);
  }

  // A crooked slit shows only at a slant, so lines are also fanned round each edge at which its face ends.
  void look_round(const Vec3& point, const Vec3& outwards, const Vec3& normal) {
    const Vec3 beside = point + outwards * rim_offset_m;
    if (!scene_.is_clear(beside + normal * off_surface_m, beside - normal * off_surface_m)) return;
    for (int step = 1; step < slants_in_right_angle; ++step) {
      const double angle = step * std::numbers::pi / 2 / slants_in_right_angle;
      const Vec3 away = outwards * std::cos(angle) + normal * std::sin(angle);
      look_through(point + away * rim_offset_m, normal * std::cos(angle) - outwards * std::sin(angle));
    }
  }

  void look_through(const Vec3& point, const Vec3& axis) {
    const std::array ends{scene_.look(point, -axis), scene_.look(point, axis)};
    for (const int side : {0, 1}) {
      const double room = ends[side] ? distance(ends[side]->point, point) - off_surface_m : infinity;
      const Vec3 direction = side == 0 ? axis : -axis;
      if (room >= min_run_up_m && ends[1 - side] && distance(ends[1 - side]->point, point) > off_surface_m)
        judge(point - direction * std::min(room, run_up_m), direction, *ends[1 - side]);
    }
  }

  void look(const Vec3& eye, const Vec3& direction) {
    const std::optional<Sighting> hit = scene_.look(eye, direction);
    if (!hit) return;
    if (dot(hit->normal, direction) > 0) seen_from_behind.push_back(hit->mesh);
    judge(eye, normalized(direction), *hit);
  }

  // The cell in which the line ends, if the renderer would not visit it; else -1. A niche that reaches into another
  // room's volume does not pop, as long as its mesh is drawn.
  [[nodiscard]] int lost_cell(const Vec3& eye, const Sighting& hit) {
    const std::vector<int>& homes = graph_.cells_of(hit.mesh);
    if (homes.empty()) return -1;
    const Vec3 before = hit.point + normalized(eye - hit.point) * off_surface_m;
    // Most lines stay in one room.
    const auto holds_both = [&](int cell) {
      return cell != graph_.outdoors() && graph_.is_in(cell, eye) && graph_.is_in(cell, before);
    };
    if (homes.size() <= max_homes_tried && std::ranges::any_of(homes, holds_both)) return -1;
    const std::vector<int> known = graph_.cells_along(eye, hit.point);
    graph_.cells_at(before, cells_);
    if (known.front() == graph_.outdoors() || share_any(cells_, known)) return -1;
    if (!share_any(homes, known)) return cells_.front();
    const auto seen = std::ranges::find_if(
        cells_, [&](int cell) { return cell != graph_.outdoors() && viewpoints_.see(cell, before); });
    return seen == cells_.end() ? -1 : *seen;
  }

  void judge(const Vec3& eye, const Vec3& direction, const Sighting& hit) {
    const int to = lost_cell(eye, hit);
    if (to < 0) return;
    std::vector<int> known = graph_.cells_along(eye, hit.point);
    if (!std::ranges::any_of(known, [&](int room) { return room != graph_.outdoors() && viewpoints_.see(room, eye); }))
      return;
    const PlaneAxes axes(eye, direction);
    for (int i = 0; i < bundle_rays; ++i) {
      const Vec3 start = axes.from_local(heading_of(2 * std::numbers::pi * i / bundle_rays) * bundle_radius_m);
      const std::optional<Sighting> own = scene_.look(start, direction);
      if (own && lost_cell(start, *own) < 0) return;
    }
    // Rooms need not meet, so the line leaves one where it is nearer to another.
    std::erase(known, graph_.outdoors());
    const auto nearest = [&](const Vec3& point) {
      return std::ranges::min(known, {}, [&](int room) { return graph_.distance_to(room, point); });
    };
    Vec3 inside = eye;
    Vec3 outside = hit.point;
    for (int i = 0; i < bisections; ++i) {
      const Vec3 middle = lerp(inside, outside, 0.5);
      const double apart = graph_.distance_to(nearest(middle), middle);
      graph_.cells_at(middle, cells_);
      const bool has_left = std::ranges::any_of(
          cells_, [&](int cell) { return cell == graph_.outdoors() || graph_.distance_to(cell, middle) < apart; });
      (has_left ? outside : inside) = middle;
    }
    const int from = nearest(inside);
    leaks.push_back({inside, direction, from, to, hit.mesh});
  }

  const PortalGraph& graph_;
  const DrawnScene& scene_;
  const Viewpoints& viewpoints_;
  std::vector<int> cells_;
};

}  // namespace

Viewpoints::Viewpoints(const PortalGraph& graph, const std::vector<Vec3>& eyes)
    : scene_(graph.scene()), by_room_(graph.outdoors()) {
  std::vector<int> cells;
  for (const Vec3& eye : eyes) {
    graph.cells_at(eye, cells);
    for (const int cell : cells) {
      if (cell != graph.outdoors() && graph.holds(cell, eye)) by_room_[cell].push_back(eye);
    }
  }
}

bool Viewpoints::see(int room, const Vec3& point, const std::optional<Plane>& side) const {
  std::vector<Vec3> eyes = by_room_[room];
  if (side) std::erase_if(eyes, [&](const Vec3& eye) { return side->distance_to(eye) >= 0; });
  const auto last = eyes.begin() + static_cast<std::ptrdiff_t>(std::min(eyes.size(), viewpoints_asked));
  std::ranges::nth_element(eyes, last, {}, [&](const Vec3& eye) { return length_squared(eye - point); });
  return std::any_of(eyes.begin(), last, [&](const Vec3& eye) { return scene_.is_clear(eye, point); });
}

std::vector<Leak> find_leaks(const PortalGraph& graph, const Viewpoints& viewpoints, int threads,
                             const StopFlag& stop_flag) {
  using Task = std::pair<int, std::size_t>;  // a room and its first viewpoint, or a mesh and its first triangle
  const std::vector<Mesh>& meshes = graph.scene().level().meshes;
  std::vector<Leak> leaks;
  std::vector<bool> shows_back(meshes.size());
  const auto run = [&](const std::vector<Task>& tasks, const auto& look) {
    std::vector<LeakFinder> finders(tasks.size(), LeakFinder(graph, viewpoints));
    parallel_for(static_cast<int>(tasks.size()), threads, [&](int i) {
      stop_flag.poll();
      look(finders[i], tasks[i].first, tasks[i].second);
    });
    for (const LeakFinder& finder : finders) {
      leaks.insert(leaks.end(), finder.leaks.begin(), finder.leaks.end());
      for (const int mesh : finder.seen_from_behind) shows_back[mesh] = true;
    }
  };
  std::vector<Task> eyes;
  for (int room = 0; room < graph.outdoors(); ++room) {
    for (std::size_t first = 0; first < viewpoints.in(room).size(); first += viewpoints_per_task)
      eyes.emplace_back(room, first);
  }
  std::vector<Task> faces;
  for (const int mesh : graph.scene().meshes()) {
    for (std::size_t first = 0; first < meshes[mesh].shape.triangles.size(); first += triangles_per_task)
      faces.emplace_back(mesh, first);
  }
  const auto look_around = [&](int turn) {
    run(eyes, [&](LeakFinder& finder, int room, std::size_t first) { finder.look_around(room, first, turn); });
  };
  std::vector<std::vector<std::uint8_t>> flat_edges(meshes.size());
  parallel_for(static_cast<int>(meshes.size()), threads, [&](int mesh) {
    if (meshes[mesh].drawn) flat_edges[mesh] = smooth_edges_of(meshes[mesh].shape, flat_within_deg);
  });
  look_around(0);
  run(faces, [&](LeakFinder& finder, int mesh, std::size_t first) {
    finder.look_past_edges(meshes[mesh].shape, flat_edges[mesh], first, shows_back[mesh]);
  });
  for (int turn = 1; turn < turns_of_rays && !leaks.empty(); ++turn) look_around(turn);
  return leaks;
}

}  // namespace levelproof
