// These parts of KinematicController find the one-way platforms that carry the body.
#include "agents/character/kinematic_controller.h"
#include "sim/collision/one_way.h"

namespace levelproof {

std::optional<KinematicController::Floor> KinematicController::one_way_under(const Vec3& feet, double lowest,
                                                                             double highest) {
  const double overhang = edge_overhang(body_);
  const Box column{horizontal(feet) + up(lowest), horizontal(feet) + up(highest + overhang * steepest_gradient_)};
  one_way_tops_.clear();
  world_.gather_one_way(column.grown({overhang, 0, overhang}), one_way_tops_);
  std::optional<Floor> floor;
  for (const Triangle* top : one_way_tops_) {
    const std::optional<double> height = height_on(*top, body_, feet);
    if (height && *height >= (floor ? floor->feet : lowest) && *height <= highest && footing_.is_walkable(*top))
      floor = {*height, contact_on(*top, body_, *height), std::abs(top->normal.y), true, top};
  }
  return floor;
}

// Feet that were over a sloping one-way top, and have gone sideways into it, land on it.
void KinematicController::meet_sloping_top(BodyState& state, const Vec3& from) {
  const double climb = horizontal_distance(from, state.feet) * steepest_gradient_;
  const std::optional<Floor> top = one_way_under(state.feet, state.feet.y, state.feet.y + climb);
  if (!top || !one_way_under(from, top->feet - climb, from.y) || first_hit(state.feet, up(top->feet - state.feet.y)))
    return;
  state.feet.y = top->feet;
  land(state);
}

}  // namespace levelproof
