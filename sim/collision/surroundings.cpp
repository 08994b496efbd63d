#include "sim/collision/surroundings.h"

namespace levelproof {
namespace {

// Two boxes around the body are cached until it leaves them: one lasts a tick or two, and the other about a dozen.
constexpr Vec3 close_margin_m{0.1, 0.35, 0.1};
constexpr Vec3 around_margin_m{0.7, 0.4, 0.7};
// More than the gap that a sweep counts as a hit, and less than the gap between a resting body and its floor.
constexpr double surely_apart_m = 1e-6;

// min(value, 0) without a branch, which would be mispredicted.
double below_zero(double value) { return (value - std::abs(value)) / 2; }

// The unit direction of the shortest line between two boxes that are apart.
Vec3 direction_between(const Box& from, const Box& to) {
  const auto gap = [&](double Vec3::*axis) {
    return std::max(0.0, to.min.*axis - from.max.*axis) + std::min(0.0, to.max.*axis - from.min.*axis);
  };
  return normalized({gap(&Vec3::x), gap(&Vec3::y), gap(&Vec3::z)});
}

}  // namespace

void Surroundings::move_to(const Box& box) {
  close_box_ = box.grown(close_margin_m);
  if (!around_box_.contains(close_box_)) {
    around_box_ = close_box_.grown(around_margin_m);
    gathered_.clear();
    world_.gather(around_box_, state_, gathered_);
    around_.clear();
    for (const Triangle* triangle : gathered_) {
      const bool is_in_front = dot(triangle->normal, box.centre() - triangle->corners[0]) > 0;
      around_.emplace_back(NearSolid{triangle, {}}).set_normal(is_in_front ? triangle->normal : -triangle->normal);
    }
  }
  close_.clear();
  for (NearSolid& solid : around_) {
    if (solid.triangle->bounds.overlaps(close_box_)) close_.push_back(&solid);
  }
}

std::optional<SweepHit> Surroundings::first_hit(const Vec3& feet, const Vec3& motion) {
  if (last_sweep_ == std::pair(feet, motion)) return last_hit_;
  last_sweep_ = {feet, motion};
  Box box = capsule_.bounds_at(feet);
  box.add(capsule_.bounds_at(feet + motion));
  return last_hit_ = capsule_.is_box ? sweep_all(near(box), capsule_, feet, motion, &NearSolid::triangle)
                                     : first_hit_of_capsule(feet, motion, box);
}

std::optional<SweepHit> Surroundings::first_hit_of_capsule(const Vec3& feet, const Vec3& motion, const Box& box) {
  const Box axis = box.grown(-capsule_.radius);
  const Vec3 base = feet + up(capsule_.radius);
  const double axis_length = capsule_.height - 2 * capsule_.radius;
  std::optional<SweepHit> first;
  const double clear = capsule_.radius + surely_apart_m;
  double limit = 1;
  for (NearSolid* solid : near(box)) {
    const Plane& separator = solid->separator;
    const double nearest = separator.distance_to(base) + below_zero(separator.normal.y * axis_length) +
                           below_zero(dot(separator.normal, motion) * limit);
    if (nearest > clear) continue;
    const Triangle& triangle = *solid->triangle;
    if (triangle.bounds.gap_squared(axis) >= square(capsule_.radius)) {
      solid->set_normal(direction_between(triangle.bounds, axis));
      continue;
    }
    Vec3 away = separator.normal;
    const std::optional<SweepHit> hit = sweep_capsule(triangle, capsule_, feet, motion, limit, away);
    if (away != separator.normal) solid->set_normal(away);
    if (!hit || (first && hit->share >= limit)) continue;
    first = hit;
    limit = hit->share;
  }
  return first;
}

}  // namespace levelproof
