#include "level/mesh/oriented_box.h"

#include "core/polygon_2d.h"

namespace levelproof {

// The smallest box has one side along an edge of the convex hull.
OrientedBox oriented_box_of(const std::vector<Vec3>& points) {
  if (points.empty()) return {};
  const std::vector<Vec3> hull = convex_hull(points);
  const auto [lowest, highest] = std::ranges::minmax(points, {}, &Vec3::y);
  const Vec3 origin = horizontal(hull.front());
  OrientedBox best{lerp(lowest, highest, 0.5), {1, 0, 0}, up((highest.y - lowest.y) / 2)};
  double min_area = infinity;
  for_each_side(hull, [&](const Vec3& from, const Vec3& to) {
    const Vec3 axis = normalized(horizontal(to - from));
    Box turned;
    for (const Vec3& point : hull) turned.add(Vec3{dot(point - origin, axis), 0, dot(point - origin, left_of(axis))});
    const Vec3 half = turned.size() / 2;
    if (axis == Vec3{} || half.x * half.z >= min_area) return;
    min_area = half.x * half.z;
    best = {origin + axis * turned.centre().x + left_of(axis) * turned.centre().z + up(best.centre.y),
            half.x >= half.z ? axis : left_of(axis),
            {std::max(half.x, half.z), best.half_size.y, std::min(half.x, half.z)}};
  });
  return best;
}

}  // namespace levelproof
