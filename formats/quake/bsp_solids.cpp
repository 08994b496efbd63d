#include "formats/quake/bsp_solids.h"

#include "core/input_limits.h"

namespace levelproof {
namespace {

constexpr ImportLimit trace_limit{1e9, "tests of entities against solids"};

// The shares of the way between which the box is in the brush. The bevel planes that the map compiler adds make this
// exact. A box that starts in the brush enters it at minus infinity.
std::pair<double, double> stretch_in(const BspBrush& brush, const Vec3& from, const Vec3& to, const Vec3& half_size) {
  double enters = -infinity;
  double leaves = 1;
  for (const auto& [normal, offset] : brush.planes) {
    const double grown = offset + dot({std::abs(normal.x), std::abs(normal.y), std::abs(normal.z)}, half_size);
    const double first = dot(normal, from) - grown;
    const double last = dot(normal, to) - grown;
    if (first > 0 && last > 0) return {infinity, -infinity};
    if (first > 0) enters = std::max(enters, first / (first - last));
    if (last > 0) leaves = std::min(leaves, first / (first - last));
  }
  return {enters, leaves};
}

// The height of the shape's highest triangle straight below the point.
double height_under(const Shape& shape, const Vec3& point) {
  double highest = -infinity;
  for (const auto& corners : shape.triangles) {
    const Vec3 a = shape.vertices[corners[0]] - point;
    const Vec3 b = shape.vertices[corners[1]] - point;
    const Vec3 c = shape.vertices[corners[2]] - point;
    const Vec3 weights{cross(b, c).z, cross(c, a).z, cross(a, b).z};
    const double total = weights.x + weights.y + weights.z;
    if (total == 0 || std::min({weights.x * total, weights.y * total, weights.z * total}) < 0) continue;
    if (const double below = dot(weights, {a.z, b.z, c.z}) / total; below <= 0)
      highest = std::max(highest, point.z + below);
  }
  return highest;
}

}  // namespace

void BspSolids::count_tests(std::size_t count) { require_within(trace_limit, tests_ += static_cast<double>(count)); }

BspSolids::Trace BspSolids::trace(const Vec3& from, const Vec3& to, const Vec3& half_size, const BspEntity* ignored) {
  count_tests(solids_.size());
  Box swept{from, from};
  swept.add(to);
  swept = swept.grown(half_size).grown(1);
  Trace trace;
  for (const Solid& solid : solids_) {
    if (!solid.bounds.overlaps(swept) || (ignored != nullptr && solid.owner == ignored)) continue;
    count_tests(solid.brush->planes.size());
    const auto [enters, leaves] = stretch_in(*solid.brush, from - solid.offset, to - solid.offset, half_size);
    if (enters == -infinity && !solid.is_moving) {
      trace.started = &solid;
    } else if (enters < leaves && enters < trace.share) {
      trace.share = std::max(0.0, enters);
      trace.met = &solid;
    }
  }
  return trace;
}

double BspSolids::patch_under(const Vec3& point, double half_width) {
  count_tests(patches_.size());
  const Box shaft = Box{point, point}.grown({half_width, half_width, infinity});
  double highest = -infinity;
  for (const auto& [bounds, patch] : patches_) {
    if (!bounds.overlaps(shaft)) continue;
    count_tests(patch.triangles.size());
    for (const Vec3& corner : {Vec3{}, Vec3{1, 1, 0}, Vec3{1, -1, 0}, Vec3{-1, 1, 0}, Vec3{-1, -1, 0}})
      highest = std::max(highest, height_under(patch, point + corner * half_width));
  }
  return highest;
}

}  // namespace levelproof
