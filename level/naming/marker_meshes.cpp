#include "level/naming/marker_meshes.h"

#include <utility>

namespace levelproof {
namespace {

constexpr double largest_marker_model_m = 3;
constexpr std::size_t max_outline_points = 32;
constexpr std::size_t max_outline_triangles = 500;
constexpr double min_outline_spacing_m = 0.2;

}  // namespace

bool is_marker_model(const Box& bounds) {
  const Vec3 size = bounds.size();
  return std::max({size.x, size.y, size.z}) <= largest_marker_model_m;
}

Vec3 marker_position(const SceneNode& node, const Box& bounds, MarkerKind kind) {
  if (bounds.empty()) return node.origin.value_or(Vec3{});
  if (node.origin && kind != MarkerKind::Door && bounds.grown(0.5).contains(*node.origin)) return *node.origin;
  Vec3 position = bounds.centre();
  const bool is_platform = !is_marker_model(bounds) && bounds.size().y < 1;
  if (kind == MarkerKind::Spawn && is_platform) position.y = bounds.max.y;
  return position;
}

void add_to_outline(Marker& marker, const Shape& shape) {
  const std::size_t stride = shape.triangles.size() / max_outline_triangles + 1;
  for (std::size_t i = 0; i < shape.triangles.size(); i += stride) {
    const auto corner = [&](std::size_t at) { return shape.vertices[shape.triangles[i][at % 3]]; };
    for (std::size_t at = 0; at < 3; ++at)
      marker.outline.insert(marker.outline.end(), {corner(at), lerp(corner(at), corner(at + 1), 0.5)});
    marker.outline.push_back((corner(0) + corner(1) + corner(2)) / 3);
  }
}

void thin_outline(Marker& marker) {
  std::vector<std::pair<double, Vec3>> candidates;
  for (const Vec3& point : std::exchange(marker.outline, {}))
    candidates.emplace_back(distance(point, marker.position), point);
  while (!candidates.empty() && marker.outline.size() < max_outline_points) {
    const auto farthest = *std::ranges::max_element(candidates, {}, &std::pair<double, Vec3>::first);
    if (farthest.first < min_outline_spacing_m) break;
    marker.outline.push_back(farthest.second);
    for (auto& [apart, point] : candidates) apart = std::min(apart, distance(point, farthest.second));
  }
}

}  // namespace levelproof
