// Measures the room round each spot of a chart.
#include <map>
#include <utility>

#include "agents/navigation/nav_grid.h"
#include "sim/navigation/grid_search.h"

namespace levelproof {
namespace {

constexpr double least_range_m = 0.9;
constexpr double most_range_m = 4;
constexpr double tile_m = 3;
// A contact whose normal is more level than this is with a wall.
constexpr double wall_normal_y = 0.5;
constexpr double same_facing = 0.6;
constexpr double inset_m = 0.02;
constexpr int brink_passes = 3;

// How far from the body walls matter: as far as it swings out when it turns round.
double range_for(const Body& body) { return std::clamp(2 * turning_radius_of(body), least_range_m, most_range_m); }

}  // namespace

// A riser or a lintel looks like a wall, but the chart goes over or under it.
bool Chart::goes_on_past(int index, const Triangle& triangle, const Contact& contact) const {
  const Spot& spot = spots_[index];
  const bool is_partial = body_.moves == Locomotion::Fly
                              ? triangle.bounds.min.y > spot.free.low + 2 * body_.radius
                              : triangle.bounds.max.y < spot.feet.y + body_.step + contact.gap + pitch_;
  if (!is_partial) return false;
  const Vec3 inwards = normalized(horizontal(-contact.normal));
  const Vec3 beyond =
      spots_[nearest_by_lanes(index, contact.point + inwards * (pitch_ / 2), false)].feet - contact.point;
  return dot(beyond, inwards) > -body_.radius / 2 && std::abs(dot(beyond, left_of(inwards))) < pitch_ * 0.72;
}

void Chart::measure_walls_at(int index, std::span<const Triangle* const> triangles) {
  Spot& spot = spots_[index];
  const double height = height_of(body_);
  const double bottom = body_.moves == Locomotion::Fly ? body_.radius : std::min(body_.step, height / 2) + inset_m;
  const Capsule axis{0, std::max(0.0, height - bottom - std::min(body_.radius, height / 2))};
  const Vec3 base = spot.feet + up(bottom);
  const Box core = axis.bounds_at(base);

  // The nearest within range that does not face as `known` does.
  const auto find_wall = [&](const Vec3& known, double range, Vec3& away) {
    for (const Triangle* triangle : triangles) {
      if (triangle->bounds.gap_squared(core) >= square(range) || triangle->bounds.max.y < base.y) continue;
      const Contact contact = nearest_contact(*triangle, axis, base);
      if (contact.gap >= range || std::abs(contact.normal.y) > wall_normal_y ||
          dot(contact.normal, known) > same_facing || goes_on_past(index, *triangle, contact))
        continue;
      range = contact.gap;
      away = normalized(horizontal(contact.normal));
    }
    return range;
  };
  const double nearest = find_wall({}, body_.radius + range_for(body_), spot.away);
  spot.clearance = std::max(0.0, nearest - body_.radius);
  if (spot.away == Vec3{}) return;
  if (spot.clearance < pitch_)
    spot.second_clearance = find_wall(spot.away, body_.radius + pitch_, spot.also_away) - body_.radius;
  spot.second_clearance = spot.also_away == Vec3{} ? infinity : std::max(0.0, spot.second_clearance);

  const Vec3 across = spot.away * (2 * (body_.radius + range_for(body_)) - nearest);
  const Capsule ray{inset_m, axis.height + 2 * inset_m};
  Box swept = ray.bounds_at(base);
  swept.add(ray.bounds_at(base + across));
  for (const Triangle* triangle : triangles) {
    if (!triangle->bounds.overlaps(swept)) continue;
    const std::optional<SweepHit> hit = sweep(*triangle, ray, base, across);
    if (!hit || dot(hit->contact.normal, spot.away) > -0.7) continue;
    const double gap = length(across) * hit->share + inset_m;
    if (nearest + gap < spot.width && !goes_on_past(index, *triangle, {gap, hit->contact.point, -spot.away}))
      spot.width = nearest + gap;
  }
}

void Chart::measure_walls(const World& world, const WorldState& state) {
  std::map<Voxel, std::vector<int>> tiles;
  for (int index = 0; index < std::ssize(spots_); ++index) {
    const Vec3 at = spots_[index].feet / tile_m;
    tiles[{static_cast<int>(std::floor(at.x)), static_cast<int>(std::floor(at.y)), static_cast<int>(std::floor(at.z))}]
        .push_back(index);
  }
  const double range = 2 * (body_.radius + range_for(body_));
  const Footing footing(body_);
  std::vector<const Triangle*> walls;
  for (const auto& [tile, members] : tiles) {
    Box box;
    for (const int index : members) box.add(Box{spots_[index].feet, spots_[index].feet + up(height_of(body_))});
    walls.clear();
    world.gather(box.grown({range, 0, range}), state, walls);
    std::erase_if(walls, [&](const Triangle* triangle) { return footing.is_walkable(*triangle); });
    // With the nearest first, most of the others are ruled out by their bounds.
    const Box middle{box.centre(), box.centre()};
    std::ranges::stable_sort(walls, {}, [&](const Triangle* triangle) { return triangle->bounds.gap_squared(middle); });
    for (const int index : members) measure_walls_at(index, walls);
  }
}

// Where lanes are missing and no wall is the reason, the chart ends at a drop, a slope or a low ceiling.
void Chart::measure_brinks() {
  std::vector<int> changed;
  for (int index = 0; index < std::ssize(spots_); ++index) {
    Spot& spot = spots_[index];
    if (spot.lane_count >= 8 || spot.clearance < 1.5 * pitch_) continue;
    Vec3 inwards;
    for (const Lane& lane : lanes_of(index)) inwards += horizontal(spots_[lane.to].feet - spot.feet);
    spot.clearance = 0;
    spot.away = normalized(inwards);
    changed.push_back(index);
  }
  for (int pass = 0; pass < brink_passes; ++pass) {
    for (const int index : std::exchange(changed, {})) {
      for (const Lane& lane : lanes_of(index)) {
        Spot& next = spots_[lane.to];
        if (spots_[index].clearance + lane.length >= next.clearance) continue;
        next.clearance = spots_[index].clearance + lane.length;
        next.away = normalized(horizontal(next.feet - spots_[index].feet));
        changed.push_back(lane.to);
      }
    }
  }
}

}  // namespace levelproof
