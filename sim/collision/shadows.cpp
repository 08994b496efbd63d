#include "sim/collision/shadows.h"

#include "level/mesh/polygon.h"

namespace levelproof {
namespace {

constexpr double sight_gap_m = 0.02;
// Shadows are this much wider, which closes the seams between them.
constexpr double overlap_m = 2e-4;
constexpr double height_precision_m = 0.02;
// Beyond this many lines, the rest of the box counts as lit.
constexpr int max_lines = 4000;

using Polygon = std::vector<Vec3>;

std::optional<Triangle> blocker_of(const World& world, const WorldState& state, const Vec3& eye, const Vec3& point) {
  const double apart = distance(eye, point);
  return apart <= sight_gap_m ? std::nullopt : world.blocker_of(eye, lerp(point, eye, sight_gap_m / apart), state);
}

std::vector<Polygon> sides_of(const Box& box) {
  std::vector<Polygon> sides;
  for (const auto& [a, b] : {std::pair{box.min, box.max}, {box.max, box.min}}) {
    sides.push_back({a, {b.x, a.y, a.z}, {b.x, b.y, a.z}, {a.x, b.y, a.z}});
    sides.push_back({a, {a.x, a.y, b.z}, {a.x, b.y, b.z}, {a.x, b.y, a.z}});
    sides.push_back({a, {b.x, a.y, a.z}, {b.x, a.y, b.z}, {a.x, a.y, b.z}});
  }
  return sides;
}

// The shadow is what lies behind all four.
std::array<Plane, 4> shadow_of(const Triangle& triangle, const Vec3& light) {
  const double facing = dot(triangle.normal, light - triangle.corners[0]) > 0 ? 1 : -1;
  std::array<Plane, 4> planes{Plane::through(triangle.corners[0], triangle.normal * facing)};
  for (int edge = 0; edge < 3; ++edge) {
    const Vec3 outwards = normalized(cross(triangle.corners[edge] - light, triangle.edge_end(edge) - light)) * facing;
    planes[edge + 1] = Plane::through(light, outwards);
  }
  for (Plane& plane : planes) plane.offset += overlap_m;
  return planes;
}

void add_lit_parts(Polygon polygon, const std::array<Plane, 4>& shadow, std::vector<Polygon>& parts) {
  for (const Plane& plane : shadow) {
    parts.push_back(part_behind(polygon, {-plane.normal, -plane.offset}));
    polygon = part_behind(polygon, plane);
  }
}

}  // namespace

bool sees_marker(const World& world, const WorldState& state, const Vec3& eye, const Vec3& point) {
  return !blocker_of(world, state, eye, point);
}

// A line to an eye inside the box passes one of its sides, and passes it lower if the eye is above the point.
std::optional<double> lowest_eye_on(const World& world, const WorldState& state, const Box& eyes, const Vec3& point) {
  if (eyes.contains(point) || sees_marker(world, state, horizontal(eyes.centre()) + up(eyes.min.y), point))
    return eyes.min.y;
  double lowest = infinity;
  int lines = 0;
  for (std::vector<Polygon> parts = sides_of(eyes); !parts.empty();) {
    const Polygon part = part_behind(parts.back(), {up(1), std::min(lowest, eyes.max.y + overlap_m)});
    parts.pop_back();
    if (part.size() < 3 || length(area_vector_of(part)) < square(overlap_m)) continue;
    const Vec3 eye = mean_of(part);
    const std::optional<Triangle> blocker = blocker_of(world, state, eye, point);
    if (++lines > max_lines || (blocker && distance(nearest_point(*blocker, point), point) < sight_gap_m))
      return eyes.min.y;
    if (blocker) {
      add_lit_parts(part, shadow_of(*blocker, point), parts);
      continue;
    }
    lowest = eye.y - height_precision_m;
    if (lowest < point.y) return eyes.min.y;
    parts.push_back(part);
  }
  return lowest < infinity ? std::optional(lowest) : std::nullopt;
}

}  // namespace levelproof
