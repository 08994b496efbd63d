// A mover of the level as the collision world has it: where its triangles are at each tick, and the space that it
// sweeps.
#pragma once

#include <span>
#include <vector>

#include "sim/collision/footing.h"

namespace levelproof {

// A rotation and then a shift.
struct RigidMotion {
  std::array<Vec3, 3> rows;
  Vec3 shift;

  [[nodiscard]] Vec3 turn(const Vec3& v) const { return {dot(rows[0], v), dot(rows[1], v), dot(rows[2], v)}; }
  [[nodiscard]] Vec3 apply(const Vec3& point) const { return turn(point) + shift; }
  [[nodiscard]] Vec3 undo(const Vec3& point) const {
    const Vec3 v = point - shift;
    return rows[0] * v.x + rows[1] * v.y + rows[2] * v.z;
  }
};

// An upright prism that holds a mover for a part of its round.
struct SweptPrism {
  std::vector<Vec3> outline;  // convex
  Box bounds;
  double slack = 0;  // m by which the mover may stick out of it

  // The least level distance between the point and the mover; 0 over or under it.
  [[nodiscard]] double distance_to(const Vec3& point) const;
  [[nodiscard]] double distance_to(const SweptPrism& other) const;
};

// A round is played in a whole number of ticks.
[[nodiscard]] int period_ticks_of(const Mover& mover);

class MovingSolid {
 public:
  // A point that is further than this from where it was a tick ago has not moved but begun its round anew.
  static constexpr double longest_step_m = 1.5;

  MovingSolid(Mover mover, const Shape& shape);

  [[nodiscard]] const std::string& name() const { return mover_.name; }
  [[nodiscard]] bool lends_velocity() const { return mover_.lends_velocity; }
  // Ticks. It is the mover's period, rounded.
  [[nodiscard]] int period() const { return period_; }
  [[nodiscard]] RigidMotion pose_at(int tick) const;
  // How far the point, which the mover carries at this tick, goes until the next.
  [[nodiscard]] Vec3 step_of(const Vec3& point, int tick) const;
  // Appends its triangles that might overlap the box at this tick.
  void gather(const Box& box, int tick, std::vector<Triangle>& found) const;

  // As they are in the level's file.
  [[nodiscard]] const std::vector<Triangle>& triangles() const { return triangles_; }
  [[nodiscard]] SweptPrism prism_between(int first_tick, int last_tick) const;
  // Together they hold it for its whole round.
  [[nodiscard]] const std::vector<SweptPrism>& sweeps() const { return sweeps_; }
  [[nodiscard]] const Box& swept_bounds() const { return swept_bounds_; }
  // Whether it ever comes within `margin` of the heights above the point.
  [[nodiscard]] bool sweeps_near(const Vec3& point, double margin, double low, double high) const;
  // m/s, of its fastest point: sideways in x, and upwards in y.
  [[nodiscard]] const Vec3& top_velocity() const { return top_velocity_; }
  // The most that a body takes along when it leaves.
  [[nodiscard]] Vec3 lent_velocity() const { return lends_velocity() ? top_velocity_ : Vec3{}; }

 private:
  [[nodiscard]] double time_at(int tick) const;
  [[nodiscard]] std::size_t keyframe_after(double time) const;
  [[nodiscard]] bool is_one_straight_line(int first_tick, int last_tick) const;
  void find_sweeps();

  Mover mover_;
  int period_;
  std::vector<Triangle> triangles_;
  std::vector<Vec3> vertices_;
  Box rest_bounds_;
  std::vector<SweptPrism> sweeps_;
  Box swept_bounds_;
  Vec3 top_velocity_;
};

}  // namespace levelproof
