#include "sim/collision/cuboid.h"

namespace levelproof {
namespace {

constexpr double min_axis_squared = 1e-12;
constexpr double min_lean = 1e-9;

// Calls `visit(axis, low, high)` until it returns false. Along that axis, the two overlap if the box moves by more than
// `low` and less than `high`.
template <typename Visit>
bool for_each_axis(const Triangle& triangle, const Cuboid& box, const Visit& visit) {
  const std::array corners{triangle.corners[0] - box.centre, triangle.corners[1] - box.centre,
                           triangle.corners[2] - box.centre};
  const auto project = [&](const Vec3& axis) {
    const auto [low, high] = std::minmax({dot(axis, corners[0]), dot(axis, corners[1]), dot(axis, corners[2])});
    const double extent = box.extent_along(axis);
    return visit(axis, low - extent, high + extent);
  };
  if (!project(triangle.normal) || !std::ranges::all_of(box.axes, project)) return false;
  for (int edge = 0; edge < 3; ++edge) {
    for (const Vec3& own : box.axes) {
      const Vec3 axis = cross(triangle.edge_end(edge) - triangle.corners[edge], own);
      if (length_squared(axis) > min_axis_squared && !project(normalized(axis))) return false;
    }
  }
  return true;
}

}  // namespace

Vec3 Cuboid::nearest_point(const Vec3& point) const {
  Vec3 nearest = centre;
  for (int i = 0; i < 3; ++i) nearest += axes[i] * std::clamp(dot(point - centre, axes[i]), -half[i], half[i]);
  return nearest;
}

std::optional<Heights> overlapping_lifts(const Triangle& triangle, const Cuboid& box) {
  Heights lifts{-infinity, infinity};
  const bool overlaps = for_each_axis(triangle, box, [&](const Vec3& axis, double low, double high) {
    if (std::abs(axis.y) < min_lean) return low < -contact_tolerance_m && high > contact_tolerance_m;
    const auto [from, to] = std::minmax({(low + contact_tolerance_m) / axis.y, (high - contact_tolerance_m) / axis.y});
    lifts = {std::max(lifts.low, from), std::min(lifts.high, to)};
    return lifts.low < lifts.high;
  });
  return overlaps ? std::optional(lifts) : std::nullopt;
}

std::optional<Vec3> horizontal_push_out(const Triangle& triangle, const Cuboid& box) {
  Vec3 shortest{infinity, 0, 0};
  const bool overlaps = for_each_axis(triangle, box, [&](const Vec3& axis, double low, double high) {
    const double level = length_squared(horizontal(axis));
    if (level > min_axis_squared) {
      const Vec3 push = horizontal(axis) * ((high < -low ? high : low) / level);
      if (length_squared(push) < length_squared(shortest)) shortest = push;
    }
    return low < -2 * contact_tolerance_m && high > 2 * contact_tolerance_m;
  });
  return overlaps ? std::optional(shortest) : std::nullopt;
}

double separation(const Triangle& triangle, const Cuboid& box) {
  double widest = -infinity;
  for_each_axis(triangle, box, [&](const Vec3&, double low, double high) {
    widest = std::max({widest, low, -high});
    return true;
  });
  return widest;
}

}  // namespace levelproof
