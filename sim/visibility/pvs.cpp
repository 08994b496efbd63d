#include "sim/visibility/pvs.h"

#include <cassert>

#include "level/mesh/polygon.h"

namespace levelproof {
namespace {

// A hall with many open gates has too many paths to follow. Beyond this number, only the frustum culls.
constexpr int max_gates_per_view = 4000;
// The view is this much wider than each gate, so that rounding never drops what is seen along its edge.
constexpr double slack_m = 1e-3;
// Nearer than this to a gate's plane, its outline cannot be told.
constexpr double edge_on_m = 0.01;
constexpr double min_sine_squared = 1e-12;

}  // namespace

Pvs::Pvs(const DrawnScene& scene, const PortalGraph* graph, std::size_t cache_size)
    : scene_(scene),
      graph_(graph),
      cache_(cache_size),
      stamps_(scene.level().meshes.size()),
      is_on_path_(graph != nullptr ? graph->gates().size() : 0),
      steps_(1) {}

void Pvs::take(std::span<const int> meshes, int cell, std::span<const Plane> planes) {
  for (const int mesh : meshes) {
    if (stamps_[mesh] == stamp_ || !may_be_behind(scene_.bounds_of(mesh), planes)) continue;
    stamps_[mesh] = stamp_;
    set_.meshes.push_back(mesh);
  }
  for (int actor = 0; actor < std::ssize(actors_); ++actor) {
    const std::vector<int>& cells = actors_[actor].cells;
    if (std::ranges::find(cells, cell) != cells.end() && may_be_behind(actors_[actor].bounds, planes) &&
        std::ranges::find(set_.actors, actor) == set_.actors.end())
      set_.actors.push_back(actor);
  }
}

// `side` is that of the eye. What is in the doorway counts as beyond it.
Pvs::Beyond Pvs::beyond(int gate, int cell, double side) const {
  const PortalGraph::Gate& entrance = graph_->gates()[gate];
  const Plane near{entrance.plane.normal * side, entrance.plane.offset * side + entrance.half_depth + slack_m};
  Beyond rest;
  std::ranges::copy_if(graph_->meshes_in(cell), std::back_inserter(rest.meshes),
                       [&](int mesh) { return side == 0 || may_be_behind(scene_.bounds_of(mesh), std::array{near}); });
  std::ranges::copy_if(graph_->gates_of(cell), std::back_inserter(rest.gates), [&](int index) {
    const PortalGraph::Gate& exit = graph_->gates()[index];
    const auto is_beyond = [&](const Vec3& corner) { return near.distance_to(corner) <= exit.half_depth; };
    return index != gate && (side == 0 || std::ranges::any_of(exit.polygon, is_beyond));
  });
  return rest;
}

// A gate that is a volume looks larger than its polygon from the side.
void Pvs::outline(const PortalGraph::Gate& gate) {
  polygon_ = gate.polygon;
  if (gate.half_depth <= slack_m) return;
  const PlaneAxes axes(gate.polygon.front(), gate.plane.normal);
  const double apart = gate.plane.distance_to(eye_);
  polygon_.clear();
  for (const Vec3& corner : gate.corners)
    polygon_.push_back(horizontal(axes.to_local(lerp(eye_, corner, apart / (apart - gate.plane.distance_to(corner))))));
  polygon_ = convex_hull(std::move(polygon_));
  for (Vec3& corner : polygon_) corner = axes.from_local(corner);
}

// False if the gate is out of view.
bool Pvs::narrow(const PortalGraph::Gate& gate, std::span<const Plane> planes, std::vector<Plane>& narrowed) {
  const std::vector<Vec3>& corners = gate.corners.empty() ? gate.polygon : gate.corners;
  for (const Plane& plane : planes) {
    if (std::ranges::all_of(corners, [&](const Vec3& corner) { return plane.distance_to(corner) > 0; })) return false;
  }
  if (std::abs(gate.plane.distance_to(eye_)) <= gate.half_depth + edge_on_m) {
    // Only its bounds can narrow a view along the wall that it is in.
    narrowed.assign(planes.begin(), planes.end());
    const Vec3 towards = mean_of(corners) - eye_;
    for (const Vec3& axis : {gate.plane.normal, cross(towards, gate.plane.normal)}) {
      const auto lean = [&](const Vec3& corner) { return dot(corner - eye_, axis) / dot(corner - eye_, towards); };
      if (std::ranges::any_of(corners, [&](const Vec3& corner) { return dot(corner - eye_, towards) <= 0; })) break;
      const auto [least, most] = std::ranges::minmax(corners, {}, lean);
      narrowed.push_back(Plane::through(eye_, normalized(axis - towards * lean(most))));
      narrowed.push_back(Plane::through(eye_, normalized(towards * lean(least) - axis)));
    }
    return true;
  }
  outline(gate);
  for (const Plane& plane : planes) {
    if (&plane == &planes.front()) continue;  // the far plane is no side of the view
    part_behind(polygon_, plane, clipped_);
    polygon_.swap(clipped_);
  }
  if (polygon_.size() < 3) return false;
  narrowed.assign(1, far_plane_);
  const Vec3 middle = mean_of(polygon_) - eye_;
  for_each_side(polygon_, [&](const Vec3& from, const Vec3& to) {
    const Vec3 normal = cross(from - eye_, to - eye_);
    if (length_squared(normal) < min_sine_squared * square(length_squared(middle))) return;
    Plane side = Plane::through(eye_, normalized(dot(normal, middle) > 0 ? -normal : normal));
    side.offset += slack_m;
    narrowed.push_back(side);
  });
  return narrowed.size() > 3;
}

void Pvs::look_through(int gate, int from_cell, std::size_t depth) {
  const PortalGraph::Gate& opening = graph_->gates()[gate];
  if (opening.is_shut || is_on_path_[gate] || --gates_left_ < 0) return;
  if (steps_.size() <= depth + 1) steps_.emplace_back();
  Step& next = steps_[depth + 1];
  if (!narrow(opening, steps_[depth].planes, next.planes)) return;
  const double apart = opening.plane.distance_to(eye_);
  const int side = std::abs(apart) <= opening.half_depth + edge_on_m ? 0 : apart > 0 ? 1 : -1;
  is_on_path_[gate] = true;
  for (const int cell : opening.cells) {
    if (cell == from_cell) continue;
    const std::int64_t key = (static_cast<std::int64_t>(gate) * (graph_->outdoors() + 1) + cell) * 3 + side + 1;
    const Beyond& rest = cache_.get(key, [&] { return beyond(gate, cell, side); });
    take(rest.meshes, cell, next.planes);
    // This is a copy, because the recursion may evict the cache entry.
    next.gates = rest.gates;
    for (const int onward : next.gates) look_through(onward, cell, depth + 1);
  }
  is_on_path_[gate] = false;
}

void Pvs::cull_by_frustum(std::span<const Plane> planes) {
  set_.meshes.clear();
  set_.actors.clear();
  set_.is_by_portals = false;
  scene_.cull(planes, set_.meshes);
  for (int actor = 0; actor < std::ssize(actors_); ++actor) {
    if (may_be_behind(actors_[actor].bounds, planes)) set_.actors.push_back(actor);
  }
}

const VisibleSet& Pvs::cast(const Pose& pose, const Lens& lens, std::span<const Actor> actors) {
  const std::array sides = Frustum(pose, lens).planes();
  std::vector<Plane>& planes = steps_.front().planes;
  planes.assign(sides.rbegin(), sides.rend());
  far_plane_ = planes.front();
  eye_ = pose.eye;
  actors_ = actors;
  if (graph_ != nullptr) graph_->cells_at(eye_, cells_);
  if (graph_ == nullptr || cells_.front() == graph_->outdoors()) {
    cull_by_frustum(planes);
    return set_;
  }
  assert(&graph_->scene() == &scene_);
  assert(std::ranges::is_sorted(cells_));
  ++stamp_;
  set_.meshes.clear();
  set_.actors.clear();
  set_.is_by_portals = true;
  gates_left_ = max_gates_per_view;
  take(graph_->roomless_meshes(), graph_->outdoors(), planes);
  for (const int cell : cells_) {
    take(graph_->meshes_in(cell), cell, planes);
    for (const int gate : graph_->gates_of(cell)) {
      const auto is_here = [&](int other) { return std::ranges::binary_search(cells_, other); };
      if (!std::ranges::all_of(graph_->gates()[gate].cells, is_here)) look_through(gate, cell, 0);
    }
  }
  if (gates_left_ < 0) cull_by_frustum(planes);
  return set_;
}

}  // namespace levelproof
