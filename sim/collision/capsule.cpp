#include "sim/collision/capsule.h"

#include <cassert>

namespace levelproof {
namespace {

constexpr double touching_gap_m = 1e-8;
constexpr double min_approach_m = 1e-9;
constexpr int max_newton_steps = 40;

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

// A sweep stops this far short, so that a flat side does not catch on the next seam of a wall that it slides along.
constexpr double skin_m = 4 * contact_tolerance_m;
constexpr double min_component = 1e-12;
constexpr double tie_m = 1e-9;

// The positions at which a box overlaps a triangle form a convex solid: the intersection of at most 13 slabs.
// Along `axis`, the two overlap if the box moves by more than `low` and less than `high`.
struct Slab {
  Vec3 axis;
  double low;
  double high;
  bool is_face;
};

// Calls `visit` until it returns false. The cheapest slabs come first.
template <typename Visit>
bool for_each_slab(const Triangle& triangle, const Capsule& box, const Vec3& feet, const Visit& visit) {
  const Box own = box.bounds_at(feet);
  const Vec3 low = triangle.bounds.min - own.max;
  const Vec3 high = triangle.bounds.max - own.min;
  const bool is_flat = triangle.bounds.min.y == triangle.bounds.max.y;
  if (!visit(Slab{{1, 0, 0}, low.x, high.x, false}) || !visit(Slab{{0, 0, 1}, low.z, high.z, false}) ||
      !visit(Slab{up(1), low.y, high.y, is_flat}))
    return false;

  const Vec3 centre = feet + up(box.height / 2);
  const auto project = [&](const Vec3& axis, const Vec3& a, const Vec3& b, bool is_face) {
    const double extent = box.radius * (std::abs(axis.x) + std::abs(axis.z)) + box.height / 2 * std::abs(axis.y);
    const auto [least, most] = std::minmax({dot(axis, a - centre), dot(axis, b - centre)});
    return visit(Slab{axis, least - extent, most + extent, is_face});
  };
  if (!is_flat && !project(triangle.normal, triangle.corners[0], triangle.corners[0], true)) return false;
  for (int edge = 0; edge < 3; ++edge) {
    const Vec3 along = triangle.edge_end(edge) - triangle.corners[edge];
    // An axis with one component is one of the box's own.
    const auto across = [&](double first, double second, const Vec3& axis) {
      return std::abs(first) < min_component || std::abs(second) < min_component ||
             project(normalized(axis), triangle.corners[edge], triangle.corners[(edge + 2) % 3], false);
    };
    if (!across(along.x, along.z, {-along.z, 0, along.x}) || !across(along.y, along.z, {0, along.z, -along.y}) ||
        !across(along.x, along.y, {along.y, -along.x, 0}))
      return false;
  }
  return true;
}

// A flat side touches in many points. This is about the one nearest to the box's axis.
Vec3 touching_point(const Triangle& triangle, const Capsule& box, const Vec3& feet, const Contact& contact) {
  const Box own = box.bounds_at(feet).grown(std::max(0.0, contact.gap));
  const Vec3 near = nearest_point(triangle, box.axis_point(feet, nearest_on_triangle_xz(triangle, feet).y));
  const double y = contact.normal.y > tie_m ? own.min.y : contact.normal.y < -tie_m ? own.max.y : near.y;
  return {std::clamp(near.x, own.min.x, own.max.x), std::clamp(y, own.min.y, own.max.y),
          std::clamp(near.z, own.min.z, own.max.z)};
}

// The gap is that of the widest slab, which is never more than the distance.
Contact box_contact(const Triangle& triangle, const Capsule& box, const Vec3& feet) {
  Contact contact{-infinity, {}, {}};
  for_each_slab(triangle, box, feet, [&](const Slab& slab) {
    if (slab.low > contact.gap) contact = {slab.low, {}, slab.axis * -1};
    if (-slab.high > contact.gap) contact = {-slab.high, {}, slab.axis};
    return true;
  });
  contact.point = touching_point(triangle, box, feet, contact);
  return contact;
}

// The box hits if it would sink in by more than the tolerance, and the slab that it enters last is what it hits.
std::optional<SweepHit> box_sweep(const Triangle& triangle, const Capsule& box, const Vec3& feet, const Vec3& motion,
                                  double limit) {
  double enters = -infinity;
  double leaves = 1;
  SweepHit hit{0, {}, &triangle};
  const bool sinks_in = for_each_slab(triangle, box, feet, [&](const Slab& slab) {
    const double rate = dot(slab.axis, motion);
    const double low = slab.low + contact_tolerance_m;
    const double high = slab.high - contact_tolerance_m;
    if (std::abs(rate) < min_component) return low < 0 && high > 0;
    if (const double share = (rate > 0 ? low : high) / rate; share > enters) {
      enters = share;
      hit.share = std::max(0.0, ((rate > 0 ? slab.low : -slab.high) - skin_m) / std::abs(rate));
      hit.contact.normal = slab.axis * (rate > 0 ? -1 : 1);
    }
    leaves = std::min(leaves, (rate > 0 ? high : low) / rate);
    return enters < leaves && leaves > 0;
  });
  if (!sinks_in) return std::nullopt;
  if (enters < 0) {
    const Contact contact = box_contact(triangle, box, feet);
    return dot(contact.normal, motion) < -tie_m ? std::optional(SweepHit{0, contact, &triangle}) : std::nullopt;
  }
  if (hit.share >= limit) return std::nullopt;
  assert(hit.share >= 0 && hit.share <= 1);
  hit.contact.point = touching_point(triangle, box, feet + motion * hit.share, hit.contact);
  return hit;
}

BlockedHeights box_blocked_heights(const Triangle& triangle, const Capsule& box, double x, double z, double margin) {
  BlockedHeights blocked{-infinity, infinity, {}};
  const bool overlaps = for_each_slab(triangle, box, {x, 0, z}, [&](const Slab& slab) {
    const double low = slab.low - margin;
    const double high = slab.high + margin;
    if (std::abs(slab.axis.y) < min_component) return low < 0 && high > 0;
    const auto [bottom, top] = std::minmax({low / slab.axis.y, high / slab.axis.y});
    blocked.low = std::max(blocked.low, bottom);
    if (top < blocked.high - tie_m) {
      blocked.high = top;
      blocked.rests_on_face = slab.is_face;
      blocked.box_normal_y = static_cast<float>(std::abs(slab.axis.y));
    }
    return blocked.low <= blocked.high;
  });
  if (!overlaps) return {};
  const Vec3 near = nearest_on_triangle_xz(triangle, {x, 0, z});
  blocked.rest_point = {std::clamp(near.x, x - box.radius, x + box.radius), blocked.high - margin,
                        std::clamp(near.z, z - box.radius, z + box.radius)};
  return blocked;
}

}  // namespace

Contact nearest_contact(const Triangle& triangle, const Capsule& capsule, const Vec3& feet) {
  if (capsule.is_box) return box_contact(triangle, capsule, feet);
  // Distance is convex along the axis, and smallest at the height of the point that is nearest horizontally.
  const bool is_below = triangle.bounds.max.y <= feet.y + capsule.radius;
  const Vec3 centre = capsule.axis_point(feet, is_below ? feet.y : nearest_on_triangle_xz(triangle, feet).y);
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
    if (approach <= min_approach_m || contact.gap - approach * (1 - share) >= -contact_tolerance_m) return std::nullopt;
    if (contact.gap <= touching_gap_m || step == max_newton_steps) return SweepHit{share, contact, &triangle};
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
