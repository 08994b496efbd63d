#include "sim/collision/capsule.h"

#include <cassert>

#include "sim/collision/upright_box.h"

namespace levelproof {
namespace {

constexpr double touching_gap_m = 1e-8;
constexpr double least_approach_m = 1e-9;
constexpr int most_newton_steps = 40;

// True if the capsule stays on one side of the triangle's plane for the whole motion.
bool stays_off_plane(const Triangle& triangle, const Capsule& capsule, const Vec3& feet, const Vec3& motion) {
  const double middle = dot(triangle.normal, feet + up(capsule.height / 2) - triangle.corners[0]);
  const double extent = capsule.radius + std::abs(triangle.normal.y) * (capsule.height / 2 - capsule.radius);
  const double approach = -dot(triangle.normal, motion) * (middle > 0 ? 1 : -1);
  return std::abs(middle) - extent - std::max(approach, 0.0) >= -contact_tolerance_m;
}

// In the vertical plane of an edge the sphere is a circle, which touches the edge's line where their slopes agree.
// Heights are those of the sphere's centre.
void add_edge(const Vec3& from, const Vec3& to, double x, double z, double radius, BlockedHeights& centre) {
  const Vec3 along = to - from;
  const double run = along.x * along.x + along.z * along.z;
  const double aside = (x - from.x) * along.z - (z - from.z) * along.x;
  // An upright edge is covered by the ends of the other two.
  if (run < 1e-18 || square(aside) >= square(radius) * run) return;
  const double per_run = 1 / run;
  const double circle = square(radius) - square(aside) * per_run;
  const double under = ((x - from.x) * along.x + (z - from.z) * along.z) * per_run;
  if (square(under - std::clamp(under, 0.0, 1.0)) * run >= circle) return;
  const double uphill = along.y == 0 ? 0 : along.y * std::sqrt(circle * per_run / (run + square(along.y)));
  const auto depth_at = [&](double share) { return std::sqrt(std::max(0.0, circle - square(share - under) * run)); };

  const double top = std::clamp(under + uphill, 0.0, 1.0);
  if (const double high = from.y + along.y * top + depth_at(top); high > centre.high) {
    centre.high = high;
    centre.rest_point = from + along * top;
  }
  const double bottom = std::clamp(under - uphill, 0.0, 1.0);
  centre.low = std::min(centre.low, from.y + along.y * bottom - depth_at(bottom));
}

}  // namespace

Contact nearest_contact(const Triangle& triangle, const Capsule& capsule, const Vec3& feet) {
  if (capsule.is_box) return box_contact(triangle, capsule, feet);
  // Distance is convex along the axis, and smallest at the height of the point that is nearest horizontally.
  const bool is_below = triangle.bounds.max.y <= feet.y + capsule.radius;
  const Vec3 centre = capsule.axis_point(feet, is_below ? feet.y : nearest_in_plan(triangle, feet).y);
  const Vec3 point = nearest_point(triangle, centre);
  const double apart = distance(centre, point);
  return {apart - capsule.radius, point, apart > 0 ? (centre - point) / apart : triangle.normal};
}

std::optional<SweepHit> sweep(const Triangle& triangle, const Capsule& capsule, const Vec3& feet, const Vec3& motion,
                              double limit) {
  Vec3 away;
  return capsule.is_box ? box_sweep(triangle, capsule, feet, motion, limit)
                        : sweep_capsule(triangle, capsule, feet, motion, limit, away);
}

// The gap is a convex function of time, so Newton's method never steps past the first touch, is exact at once for a
// face, and each tangent is a lower bound that can rule a touch out.
std::optional<SweepHit> sweep_capsule(const Triangle& triangle, const Capsule& capsule, const Vec3& feet,
                                      const Vec3& motion, double limit, Vec3& away) {
  assert(!capsule.is_box);
  if (stays_off_plane(triangle, capsule, feet, motion * limit)) return std::nullopt;
  double share = 0;
  for (int step = 1;; ++step) {
    assert(!is_finite(feet + motion) || (share >= 0 && share <= 1));
    const Contact contact = nearest_contact(triangle, capsule, feet + motion * share);
    away = contact.normal;
    const double approach = -dot(contact.normal, motion);
    if (approach <= least_approach_m || contact.gap - approach * (1 - share) >= -contact_tolerance_m)
      return std::nullopt;
    if (contact.gap <= touching_gap_m || step == most_newton_steps) return SweepHit{share, contact, &triangle};
    share += contact.gap / approach;
    if (share >= limit) return std::nullopt;
  }
}

BlockedHeights blocked_heights(const Triangle& triangle, const Capsule& capsule, double x, double z, double margin) {
  if (capsule.is_box) return box_blocked_heights(triangle, capsule, x, z, margin);
  const double radius = capsule.radius + margin;
  const Vec3 offset = triangle.normal * (triangle.normal.y < 0 ? -radius : radius);
  double top = 0;
  double bottom = 0;
  const bool has_top = triangle.normal.y != 0;
  const bool top_on_face = has_top && height_at(triangle, x - offset.x, z - offset.z, top);
  const bool bottom_on_face = has_top && height_at(triangle, x + offset.x, z + offset.z, bottom);

  BlockedHeights blocked;
  if (!top_on_face || !bottom_on_face) {
    for (int edge = 0; edge < 3; ++edge)
      add_edge(triangle.corners[edge], triangle.edge_end(edge), x, z, radius, blocked);
  }
  if (top_on_face) {
    blocked.high = top + offset.y;
    blocked.low = std::min(blocked.low, blocked.high);
    blocked.rest_point = {x - offset.x, top, z - offset.z};
    blocked.rests_on_face = true;
  }
  if (bottom_on_face) blocked.low = bottom - offset.y;
  blocked.low -= capsule.height - capsule.radius;
  blocked.high -= capsule.radius;
  return blocked;
}

}  // namespace levelproof
