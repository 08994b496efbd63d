// The built-in controller moves a capsule or a box. It walks, steps, slides, falls and jumps, and may also crouch,
// swim, climb, fly, make a platformer's moves, and ride jump pads, teleporters and movers.
#pragma once

#include <optional>
#include <vector>

#include "agents/character/controller.h"

namespace levelproof {

class KinematicController final : public Stepper {
 public:
  KinematicController(const Body& body, Surroundings& surroundings);

  [[nodiscard]] BodyState step(BodyState state, const Input& input) override;

 private:
  struct Floor {
    double feet;
    double contact;
    double normal_y;
    bool on_face;
    const Triangle* triangle;
  };

  [[nodiscard]] std::optional<SweepHit> first_hit(const Vec3& feet, const Vec3& motion) {
    return surroundings_.first_hit(feet, motion);
  }
  [[nodiscard]] const Medium* medium_at(const Vec3& feet) const { return world_.zones().medium_at(body_, feet); }

  void walk(BodyState& state, const Input& input);
  void scramble(BodyState& state, const Input& input);
  void fall(BodyState& state, const Input& input);
  void fly(BodyState& state, const Input& input);
  void swim_or_climb(BodyState& state, const Input& input);
  void dash(BodyState& state, const Input& input);
  void mantle(BodyState& state, const Input& input);

  // air_moves.cpp
  void take_off(BodyState& state) const;
  void begin_moves(BodyState& state, const Input& input);
  void end_moves(BodyState& state, MovementMode before) const;
  // Changes the upward speed for a tick, and returns the rise.
  [[nodiscard]] double fall_with_moves(BodyState& state, const Input& input) const;
  bool jump_off_wall(BodyState& state);
  bool begin_mantle(BodyState& state, const Vec3& heading);

  // carrying.cpp
  // Returns the velocity at which the body was carried.
  [[nodiscard]] Vec3 follow_movers(BodyState& state);
  void note_carrier(BodyState& state, const Vec3& carried_velocity);
  void shove(BodyState& state, const Vec3& motion);
  [[nodiscard]] std::optional<Contact> deepest_in_a_mover(const Vec3& feet) const;

  // pushing.cpp
  void push_crate(BodyState& state, const Input& input);

  void walk_by(BodyState& state, const Vec3& motion);
  [[nodiscard]] MovementMode mode_for(const BodyState& state, const Input& input) const;
  [[nodiscard]] double top_speed(const BodyState& state) const;
  void drift(BodyState& state);

  bool stride(BodyState& state, const Vec3& motion, double lift);
  [[nodiscard]] double lift_needed(const BodyState& state, const Vec3& motion);
  [[nodiscard]] double slope_rise_of(const BodyState& state) const;
  [[nodiscard]] bool can_mount(const BodyState& from, const Floor& floor) const;
  [[nodiscard]] bool has_footing_ahead(const BodyState& from, const Vec3& feet, const Vec3& motion);
  void slide(BodyState& state, Vec3 motion);
  void meet_sloping_top(BodyState& state, const Vec3& from);
  void step_in_air(BodyState& state, const Vec3& from, const Vec3& motion);
  void rise_or_sink(BodyState& state, double rise);
  void end_rise_or_sink(BodyState& state, double rise, const SweepHit& hit, const std::optional<SweepHit>& last);
  [[nodiscard]] std::vector<Contact> contacts_at(const Vec3& feet);
  [[nodiscard]] bool is_pinched(const Vec3& feet);
  [[nodiscard]] std::optional<Vec3> push_past_all(const Vec3& feet, double rise);
  [[nodiscard]] bool is_high_rim(const BodyState& state, const SweepHit& hit) const;
  void land(BodyState& state);
  [[nodiscard]] bool might_rest_above(const Triangle& triangle, const Vec3& feet) const;
  [[nodiscard]] bool is_separated(const NearSolid& solid, const Vec3& feet, double rise) const;
  [[nodiscard]] std::optional<Floor> floor_under(const Vec3& feet, double depth);
  // The highest top of a one-way platform that would carry the feet there, between these heights.
  [[nodiscard]] std::optional<Floor> one_way_under(const Vec3& feet, double lowest, double highest);

  const World& world_;
  Body body_;
  Capsule capsule_;
  Footing footing_;
  double steepest_gradient_;
  Surroundings& surroundings_;
  std::optional<Triangle> last_floor_;
  bool has_moves_;
  std::vector<const Triangle*> one_way_tops_;

  // These hold for one tick.
  double own_speed_ = 0;  // m/s
  bool has_jumped_ = false;
};

}  // namespace levelproof
