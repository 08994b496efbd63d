#include "scenarios/portals/leaks.h"

#include "core/golden_angle.h"
#include "core/parallel.h"
#include "level/mesh/polygon.h"

namespace levelproof {
namespace {

constexpr std::size_t viewpoints_asked = 32;
constexpr double bundle_radius_m = 0.0047;
constexpr double rim_offset_m = 0.005;
constexpr int bundle_rays = 8;
constexpr double rim_pitch_m = 0.7;
constexpr double shortest_rim_m = 0.009;
constexpr double max_rim_samples = 200;
// A ray starts this far in front of the rim, or as far as there is room.
constexpr double run_up_m = 1;
constexpr double min_run_up_m = 0.25;
constexpr double near_border_m = 0.8;
constexpr double off_surface_m = 0.02;
constexpr int rays_per_viewpoint = 32;
constexpr int slants_in_right_angle = 9;
constexpr int bisections = 12;

bool share_any(const std::vector<int>& some, const std::vector<int>& others) {
  return std::ranges::find_first_of(some, others) != some.end();
}

class LeakFinder {
 public:
  LeakFinder(const PortalGraph& graph, const Viewpoints& viewpoints)
      : graph_(graph), scene_(graph.scene()), viewpoints_(viewpoints) {}

  void look_past_edges(const Mesh& mesh) {
    for (const Triangle& triangle : triangles_of(mesh.shape)) {
      for (int edge = 0; edge < 3; ++edge) {
        const Vec3 along = triangle.edge_end(edge) - triangle.corners[edge];
        if (length(along) < shortest_rim_m) continue;
        const Vec3 outwards = normalized(cross(along, triangle.normal));
        const int count = 1 + static_cast<int>(std::min(max_rim_samples, length(along) / rim_pitch_m));
        for (int i = 0; i < count; ++i) {
          const Vec3 point = triangle.corners[edge] + along * ((i + 0.5) / count);
          if (!is_near_border(point)) continue;
          // The face may be the wall that has the hole, or the side of the hole.
          look_through(point + outwards * rim_offset_m, triangle.normal);
          look_through(point + triangle.normal * rim_offset_m, outwards);
          look_round(point, outwards, triangle.normal);
        }
      }
    }
  }

  // Casts rays on a golden spiral that is turned a little further for each viewpoint.
  void look_around(int room) {
    int turn = 0;
    for (const Vec3& eye : viewpoints_.in(room)) {
      for (int i = 0; i < rays_per_viewpoint; ++i) {
        const double rise = 1 - 2 * (i + 0.5) / rays_per_viewpoint;
        look(eye, heading_of(golden_angle_rad * ++turn) * std::sqrt(1 - square(rise)) + up(rise * std::abs(rise)));
      }
    }
  }

  std::vector<Leak> leaks;

 private:
  [[nodiscard]] bool is_near_border(const Vec3& point) {
    graph_.cells_at(point, cells_);
    if (cells_.size() > 1) return true;
    if (cells_.front() == graph_.outdoors()) return false;
    const Room& room = graph_.rooms().rooms[cells_.front()];
    return distance_to_outline(room.outline, point) < near_border_m || room.floor.distance_to(point) < near_border_m ||
           room.ceiling.distance_to(point) < near_border_m;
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
    if (const std::optional<Sighting> hit = scene_.look(eye, direction)) judge(eye, normalized(direction), *hit);
  }

  // The cell in which the line ends, if the renderer would not visit it; else -1. A niche that reaches into another
  // room's volume does not pop, as long as its mesh is drawn.
  [[nodiscard]] int lost_cell(const Vec3& eye, const Sighting& hit) {
    const std::vector<int>& homes = graph_.cells_of(hit.mesh);
    if (homes.empty()) return -1;
    const std::vector<int> known = graph_.cells_along(eye, hit.point);
    const Vec3 before = hit.point + normalized(eye - hit.point) * off_surface_m;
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

std::vector<Leak> find_leaks(const PortalGraph& graph, const Viewpoints& viewpoints, int threads) {
  const std::vector<int>& meshes = graph.scene().meshes();
  const auto mesh_count = static_cast<int>(meshes.size());
  std::vector<std::vector<Leak>> found(mesh_count + graph.outdoors());
  parallel_for(static_cast<int>(found.size()), threads, [&](int task) {
    LeakFinder finder(graph, viewpoints);
    if (task < mesh_count) {
      finder.look_past_edges(graph.scene().level().meshes[meshes[task]]);
    } else {
      finder.look_around(task - mesh_count);
    }
    found[task] = std::move(finder.leaks);
  });
  std::vector<Leak> leaks;
  for (const std::vector<Leak>& some : found) leaks.insert(leaks.end(), some.begin(), some.end());
  return leaks;
}

}  // namespace levelproof
