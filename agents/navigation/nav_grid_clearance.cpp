// Measures the clearance from each node of a nav grid to walls and drops.
#include <utility>

#include "agents/navigation/nav_grid.h"
#include "sim/navigation/grid_search.h"

namespace levelproof {
namespace {

constexpr double min_range_m = 0.9;
constexpr double max_range_m = 4;
constexpr double tile_m = 3;
// A contact whose normal is more level than this is with a wall.
constexpr double wall_normal_y = 0.5;
constexpr double same_facing = 0.6;
constexpr double inset_m = 0.02;
constexpr double tie_m = 1e-9;
constexpr int drop_passes = 3;

// How far from the body walls matter: as far as it swings out when it turns around.
double range_for(const Body& body) { return std::clamp(2 * turning_radius_of(body), min_range_m, max_range_m); }

}  // namespace

// A riser or a lintel looks like a wall, but the nav grid goes over or under it.
bool NavGrid::goes_on_past(int index, const Triangle& triangle, const Contact& contact) const {
  const NavNode& node = nodes_[index];
  const bool is_partial = body_.moves == Locomotion::Fly
                              ? triangle.bounds.min.y > node.free.low + 2 * body_.radius
                              : triangle.bounds.max.y < node.feet.y + body_.step + contact.gap + pitch_;
  if (!is_partial) return false;
  const Vec3 inwards = normalized(horizontal(-contact.normal));
  const Vec3 beyond =
      nodes_[nearest_by_edges(index, contact.point + inwards * (pitch_ / 2), false)].feet - contact.point;
  return dot(beyond, inwards) > -body_.radius / 2 && std::abs(dot(beyond, left_of(inwards))) < pitch_ * 0.72;
}

// `off_middle` is how far the node is from the middle of its tile.
void NavGrid::measure_walls_at(int index, std::span<const NearWall> walls, double off_middle) {
  NavNode& node = nodes_[index];
  const double height = height_of(body_);
  const double bottom = body_.moves == Locomotion::Fly ? body_.radius : std::min(body_.step, height / 2) + inset_m;
  const Capsule axis{0, std::max(0.0, height - bottom - std::min(body_.radius, height / 2))};
  const Vec3 base = node.feet + up(bottom);
  const Box core = axis.bounds_at(base);

  // The nearest within range that does not face as `known` does.
  const auto find_wall = [&](const Vec3& known, double range, Vec3& away) {
    for (const auto& [apart, triangle] : walls) {
      if (apart - off_middle >= range) break;
      // The bounds of a wall that is not square to the axes are wide, but its plane rules it out.
      const double off_plane = std::abs(dot(triangle->normal, core.centre() - triangle->corners[0])) -
                               std::abs(triangle->normal.y) * axis.height / 2;
      if (off_plane >= range - tie_m || triangle->bounds.max.y < base.y ||
          triangle->bounds.gap_squared(core) >= square(range))
        continue;
      const Contact contact = nearest_contact(*triangle, axis, base);
      if (contact.gap >= range || std::abs(contact.normal.y) > wall_normal_y ||
          dot(contact.normal, known) > same_facing || goes_on_past(index, *triangle, contact))
        continue;
      range = contact.gap;
      away = normalized(horizontal(contact.normal));
    }
    return range;
  };
  const double nearest = find_wall({}, body_.radius + range_for(body_), node.away);
  node.clearance = std::max(0.0, nearest - body_.radius);
  if (node.away == Vec3{}) return;
  if (node.clearance < pitch_)
    node.second_clearance = find_wall(node.away, body_.radius + pitch_, node.also_away) - body_.radius;
  node.second_clearance = node.also_away == Vec3{} ? infinity : std::max(0.0, node.second_clearance);

  const Vec3 across = node.away * (2 * (body_.radius + range_for(body_)) - nearest);
  const Capsule ray{inset_m, axis.height + 2 * inset_m};
  Box swept = ray.bounds_at(base);
  swept.add(ray.bounds_at(base + across));
  for (const auto& [apart, triangle] : walls) {
    if (!triangle->bounds.overlaps(swept)) continue;
    const std::optional<SweepHit> hit = sweep(*triangle, ray, base, across);
    if (!hit || dot(hit->contact.normal, node.away) > -0.7) continue;
    const double gap = length(across) * hit->share + inset_m;
    if (nearest + gap < node.width && !goes_on_past(index, *triangle, {gap, hit->contact.point, -node.away}))
      node.width = nearest + gap;
  }
}

void NavGrid::measure_walls(const World& world, const WorldState& state) {
  std::map<Voxel, std::vector<int>> tiles;
  for (int index = 0; index < std::ssize(nodes_); ++index) {
    const Vec3 at = nodes_[index].feet / tile_m;
    tiles[{static_cast<int>(std::floor(at.x)), static_cast<int>(std::floor(at.y)), static_cast<int>(std::floor(at.z))}]
        .push_back(index);
  }
  const double range = 2 * (body_.radius + range_for(body_));
  const Footing footing(body_);
  std::vector<const Triangle*> near;
  std::vector<NearWall> walls;
  for (const auto& [tile, members] : tiles) {
    Box box;
    for (const int index : members) box.add(Box{nodes_[index].feet, nodes_[index].feet + up(height_of(body_))});
    near.clear();
    world.gather(box.grown({range, 0, range}), state, near);
    // With the nearest first, most of the others are ruled out by their bounds.
    const Box middle{horizontal(box.centre()) + up(box.min.y), horizontal(box.centre()) + up(box.max.y)};
    walls.clear();
    for (const Triangle* triangle : near) {
      if (!footing.is_walkable(*triangle)) walls.push_back({std::sqrt(triangle->bounds.gap_squared(middle)), triangle});
    }
    std::ranges::stable_sort(walls, {}, &NearWall::apart);
    for (const int index : members)
      measure_walls_at(index, walls, horizontal_distance(nodes_[index].feet, box.centre()));
  }
}

// Where edges are missing and no wall is the reason, the nav grid ends at a drop, a slope or a low ceiling.
void NavGrid::measure_drops() {
  std::vector<int> changed;
  for (int index = 0; index < std::ssize(nodes_); ++index) {
    NavNode& node = nodes_[index];
    if (node.edge_count >= 8 || node.clearance < 1.5 * pitch_) continue;
    Vec3 inwards;
    for (const NavEdge& edge : edges_of(index)) inwards += horizontal(nodes_[edge.to].feet - node.feet);
    node.clearance = 0;
    node.away = normalized(inwards);
    changed.push_back(index);
  }
  for (int pass = 0; pass < drop_passes; ++pass) {
    for (const int index : std::exchange(changed, {})) {
      for (const NavEdge& edge : edges_of(index)) {
        NavNode& next = nodes_[edge.to];
        if (nodes_[index].clearance + edge.length >= next.clearance) continue;
        next.clearance = nodes_[index].clearance + edge.length;
        next.away = normalized(horizontal(next.feet - nodes_[index].feet));
        changed.push_back(edge.to);
      }
    }
  }
}

}  // namespace levelproof
