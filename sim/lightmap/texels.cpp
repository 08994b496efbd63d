#include "sim/lightmap/texels.h"

#include "level/mesh/polygon.h"
#include "sim/collision/triangle.h"

namespace levelproof::lightmap {
namespace {

constexpr double filter_reach_texels = 1.5;
constexpr double inset_m = 0.004;

// Moving a point of the face by the share towards the incentre takes it at most `inset_m` from each edge, even in a
// sharp corner.
std::pair<Vec3, double> incentre_and_share(const Vec3& a, const Vec3& b, const Vec3& c) {
  const double perimeter = distance(b, c) + distance(c, a) + distance(a, b);
  return {a + ((b - a) * distance(c, a) + (c - a) * distance(a, b)) / perimeter,
          std::min(1.0, inset_m * perimeter / length(cross(b - a, c - a)))};
}

// The point of the face that lies where `at` does in its flat image.
Vec3 lifted(const Triangle& flat, const std::array<Vec3, 3>& corners, const Vec3& at) {
  const auto& [a, b, c] = flat.corners;
  const double whole = turn_of(a, b, c);
  return corners[0] + (corners[1] - corners[0]) * (turn_of(a, at, c) / whole) +
         (corners[2] - corners[0]) * (turn_of(a, b, at) / whole);
}

}  // namespace

std::vector<Texel> texels_of(const Level& level, const Chart& chart, const TexelPoint& shift) {
  std::vector<Texel> texels(chart.width * chart.height);
  std::vector<double> gaps(texels.size(), filter_reach_texels);
  const auto flatten = [&](const Vec3& point) {
    const TexelPoint at = chart.texel_of(point);
    return Vec3{at.x, 0, at.y};
  };
  for (const Face& face : chart.faces) {
    const std::array<Vec3, 3> corners = corners_of(level, face);
    const Triangle flat = make_triangle(flatten(corners[0]), flatten(corners[1]), flatten(corners[2]));
    if (turn_of(flat.corners[0], flat.corners[1], flat.corners[2]) == 0) continue;
    const Vec3 normal = normalized(area_vector_of(corners)) * (chart.is_lit_from_behind ? -1 : 1);
    const auto [incentre, share] = incentre_and_share(corners[0], corners[1], corners[2]);
    const int last_x = std::min(chart.width - 1, static_cast<int>(flat.bounds.max.x) + 1);
    const int last_y = std::min(chart.height - 1, static_cast<int>(flat.bounds.max.z) + 1);
    for (int y = static_cast<int>(flat.bounds.min.z); y <= last_y; ++y) {
      for (int x = static_cast<int>(flat.bounds.min.x); x <= last_x; ++x) {
        const int index = y * chart.width + x;
        const Vec3 wanted{x + shift.x, 0, y + shift.y};
        const Vec3 nearest = nearest_point(flat, wanted);
        if (distance(nearest, wanted) >= gaps[index]) continue;
        gaps[index] = distance(nearest, wanted);
        const Vec3 point = lifted(flat, corners, nearest);
        texels[index] = {point, normal, lerp(point, incentre, share) + normal * lift_m, true};
      }
    }
  }
  return texels;
}

}  // namespace levelproof::lightmap
