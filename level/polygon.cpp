#include "level/polygon.h"

namespace levelproof {

// Ear clipping. tinyobjloader's own drops triangles of some polygons, and covers the notches of others.
void add_polygon(Shape& shape, std::vector<std::uint32_t> corners) {
  const auto at = [&](std::size_t i) { return shape.vertices[corners[i % corners.size()]]; };
  Vec3 normal;
  for (std::size_t i = 1; i + 1 < corners.size(); ++i) normal += cross(at(i) - at(0), at(i + 1) - at(0));
  const auto turn = [&](const Vec3& a, const Vec3& b, const Vec3& c) { return dot(cross(b - a, c - a), normal); };
  const auto is_ear = [&](std::size_t tip) {
    const Vec3 a = at(tip - 1);
    const Vec3 b = at(tip);
    const Vec3 c = at(tip + 1);
    const double area = turn(a, b, c);
    return area == 0 || (area > 0 && std::ranges::none_of(corners, [&](std::uint32_t corner) {
                           const Vec3& point = shape.vertices[corner];
                           return point != a && point != b && point != c && turn(a, b, point) >= 0 &&
                                  turn(b, c, point) >= 0 && turn(c, a, point) >= 0;
                         }));
  };

  for (std::size_t tip = 1; corners.size() >= 3;) {
    // A polygon that crosses itself may have no ear. The search then comes round to where it began.
    const std::size_t count = corners.size();
    for (std::size_t tries = 0; count > 3 && tries < count && !is_ear(tip); ++tries) tip = tip % count + 1;
    shape.triangles.push_back({corners[tip - 1], corners[tip % count], corners[(tip + 1) % count]});
    corners.erase(corners.begin() + static_cast<std::ptrdiff_t>(tip % count));
    tip = std::min(tip, count - 1);
  }
}

}  // namespace levelproof
