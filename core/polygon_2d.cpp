#include "core/polygon_2d.h"

#include <tuple>

namespace levelproof {

double segment_distance_xz(const Vec3& a, const Vec3& b, const Vec3& c, const Vec3& d) {
  if (turn_of(a, b, c) * turn_of(a, b, d) < 0 && turn_of(c, d, a) * turn_of(c, d, b) < 0) return 0;
  return std::min({segment_distance_xz(a, b, c), segment_distance_xz(a, b, d), segment_distance_xz(c, d, a),
                   segment_distance_xz(c, d, b)});
}

double signed_area_xz(std::span<const Vec3> outline) {
  double area = 0;
  for_each_side(outline, [&](const Vec3& from, const Vec3& to) { area += turn_of(outline.front(), from, to) / 2; });
  return area;
}

bool encloses(std::span<const Vec3> outline, const Vec3& point) {
  bool is_inside = false;
  for_each_side(outline, [&](const Vec3& from, const Vec3& to) {
    if ((from.z > point.z) != (to.z > point.z) && point.x < lerp(from, to, (point.z - from.z) / (to.z - from.z)).x)
      is_inside = !is_inside;
  });
  return is_inside;
}

Vec3 nearest_on_outline(std::span<const Vec3> outline, const Vec3& point) {
  Vec3 nearest{infinity, 0, 0};
  for_each_side(outline, [&](const Vec3& from, const Vec3& to) {
    const Vec3 candidate = nearest_on_segment_xz(from, to, point);
    if (length_squared(horizontal(candidate - point)) < length_squared(horizontal(nearest - point)))
      nearest = candidate;
  });
  return nearest;
}

// Andrew's monotone chain.
std::vector<Vec3> convex_hull(std::vector<Vec3> points) {
  constexpr double min_turn_m2 = 1e-9;
  std::ranges::sort(points, {}, [](const Vec3& p) { return std::tuple(p.x, p.z, p.y); });
  if (points.size() < 3) return points;
  std::vector<Vec3> hull;
  for (int side = 0; side < 2; ++side) {
    const std::size_t first = hull.size();
    for (const Vec3& point : points) {
      while (hull.size() >= first + 2 && turn_of(hull[hull.size() - 2], hull.back(), point) <= min_turn_m2)
        hull.pop_back();
      hull.push_back(point);
    }
    hull.pop_back();
    std::ranges::reverse(points);
  }
  return hull;
}

std::vector<Vec3> simplified(std::span<const Vec3> chain, double tolerance) {
  std::vector<Vec3> kept;
  std::vector<std::pair<std::size_t, std::size_t>> pending{{0, chain.size() - 1}};
  while (!pending.empty()) {
    const auto [first, last] = pending.back();
    pending.pop_back();
    std::pair<double, std::size_t> worst{tolerance, first};
    for (std::size_t i = first + 1; i < last; ++i) {
      const double apart = segment_distance_xz(chain[first], chain[last], chain[i]);
      if (apart > worst.first) worst = {apart, i};
    }
    if (worst.second == first) {
      kept.push_back(chain[first]);
    } else {
      pending.insert(pending.end(), {{worst.second, last}, {first, worst.second}});
    }
  }
  kept.push_back(chain.back());
  return kept;
}

}  // namespace levelproof
