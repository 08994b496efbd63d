// The built-in controller moves a capsule or a box. It walks, steps, slides, falls and jumps, and may also crouch,
// swim, climb, fly, and ride jump pads and teleporters.
#pragma once

#include <optional>
#include <vector>

#include "agents/character/controller.h"

namespace levelproof {

class KinematicController final : public Controller {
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

  [[nodiscard]] MovementMode mode_for(const BodyState& state, const Input& input) const;
  [[nodiscard]] double top_speed(const BodyState& state) const;
  void glide(BodyState& state);
  void meet_zones(BodyState& state);

  bool stride(BodyState& state, const Vec3& motion, double lift);
  [[nodiscard]] double lift_needed(const BodyState& state, const Vec3& motion);
  [[nodiscard]] double slope_rise_of(const BodyState& state) const;
  [[nodiscard]] bool can_mount(const BodyState& from, const Floor& floor) const;
  [[nodiscard]] bool has_footing_ahead(const BodyState& from, const Vec3& feet, const Vec3& motion);
  void slide(BodyState& state, Vec3 motion);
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

  const World& world_;
  Body body_;
  Capsule capsule_;
  Footing footing_;
  double steepest_gradient_;
  Surroundings& surroundings_;
  std::optional<Triangle> last_floor_;
};

}  // namespace levelproof
