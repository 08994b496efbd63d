#include "sim/collision/one_way.h"

namespace levelproof {
namespace {

// A steeper face is a side.
constexpr double min_top_normal_y = 0.3;

}  // namespace

// The tops of a solid lie above its bottoms, however it is wound. A sheet has only tops.
Shape tops_of(const Shape& platform) {
  const auto normal_of = [&](const std::array<std::uint32_t, 3>& face) {
    const Vec3& first = platform.vertices[face[0]];
    return cross(platform.vertices[face[1]] - first, platform.vertices[face[2]] - first);
  };
  const double middle = bounds_of(platform).centre().y;
  double volume = 0;
  std::array<bool, 2> has_side{};
  for (const auto& face : platform.triangles) {
    const double height = (platform.vertices[face[0]] + platform.vertices[face[1]] + platform.vertices[face[2]]).y / 3;
    volume += normal_of(face).y * (height - middle);
    if (const double y = normalized(normal_of(face)).y; std::abs(y) >= min_top_normal_y) has_side[y > 0 ? 1 : 0] = true;
  }
  const double upwards = (has_side[0] && has_side[1] ? volume >= 0 : has_side[1]) ? 1 : -1;
  Shape tops{platform.vertices};
  for (const auto& face : platform.triangles) {
    if (normalized(normal_of(face)).y * upwards >= min_top_normal_y) tops.triangles.push_back(face);
  }
  return tops;
}

// The base of the body touches a slope uphill of its axis, so it is level with a ledge at the top before it meets that.
std::optional<double> height_on(const Triangle& top, const Body& body, const Vec3& feet, double leeway) {
  const Vec3& normal = top.normal;
  double range = edge_overhang(body);
  double lift = body.radius * (1 / std::abs(normal.y) - 1);
  if (is_box(body)) {
    if (!top.bounds.overlaps(Box{feet, feet}.grown({range + leeway, infinity, range + leeway}))) return std::nullopt;
    // One of its corners leads the way up.
    const double lean = std::abs(normal.x) + std::abs(normal.z);
    lift = body.radius * lean / std::abs(normal.y);
    if (!top.is_level()) range *= lean / length(horizontal(normal));
  }
  const Vec3 nearest = nearest_on_triangle_xz(top, feet);
  if (horizontal_distance(nearest, feet) > range + leeway) return std::nullopt;
  return std::min(nearest.y - dot(horizontal(feet - nearest), normal) / normal.y + lift, top.bounds.max.y);
}

}  // namespace levelproof
