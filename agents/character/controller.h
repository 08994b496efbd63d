// A controller moves a body at a fixed tick rate. The character controller puts one in a world: ours, or a game's own.
#pragma once

#include <memory>
#include <optional>

#include "agents/character/body_state.h"
#include "sim/collision/surroundings.h"

namespace levelproof {

// What moves the body: a KinematicController, or a GameController.
class Stepper {
 public:
  Stepper() = default;
  Stepper(const Stepper&) = delete;
  Stepper& operator=(const Stepper&) = delete;
  virtual ~Stepper() = default;

  // One tick. The result depends on the arguments alone.
  [[nodiscard]] virtual BodyState step(BodyState state, const Input& input) = 0;
};

// Where a teleporter puts the feet. An exit that is sunk into the floor lets the body out on top.
[[nodiscard]] Vec3 teleporter_exit(const Launcher& teleporter, const Body& body, Surroundings& surroundings);

// It caches nearby triangles, so each thread needs its own copy.
class CharacterController {
 public:
  // If the world has a game's own controller, that moves the player's body.
  CharacterController(const World& world, WorldState state, const Body& body);
  CharacterController(const CharacterController& other)
      : CharacterController(other.world(), other.world_state(), other.body_) {}
  CharacterController(CharacterController&&) = default;
  CharacterController& operator=(const CharacterController&) = delete;
  ~CharacterController() = default;

  [[nodiscard]] BodyState step(const BodyState& state, const Input& input) {
    surroundings_->trim();
    return stepper_->step(state, input);
  }

  // Stands the body on the floor below the point, or up to a step above it, and lets it slide to rest, at that tick.
  // Nothing if it does not fit there. The state that comes back may be dead. Where the feet would end below
  // `lowest`, it may also be nothing, or still falling.
  [[nodiscard]] std::optional<BodyState> settle(const Vec3& point, double lowest = -infinity, int time = 0);

  // Movers are left out. The triangle that is hit lasts until the next step.
  [[nodiscard]] std::optional<SweepHit> first_hit(const Vec3& feet, const Vec3& motion) {
    return without_movers().first_hit(feet, motion);
  }
  [[nodiscard]] Vec3 exit_of(const Launcher& teleporter) {
    return teleporter_exit(teleporter, body_, without_movers());
  }
  [[nodiscard]] const Medium* medium_at(const Vec3& feet) const { return world().zones().medium_at(body_, feet); }

  [[nodiscard]] std::int64_t dense_work() const { return surroundings_->dense_work(); }
  [[nodiscard]] bool is_built_in() const { return is_built_in_; }
  // m within which the body can be steered to a point. A game's controller may count in 32 bits.
  [[nodiscard]] double precision() const { return is_built_in_ ? 1e-6 : 1e-3; }
  [[nodiscard]] const Body& body() const { return body_; }
  [[nodiscard]] const World& world() const { return surroundings_->world(); }
  [[nodiscard]] const WorldState& world_state() const { return surroundings_->state(); }

 private:
  [[nodiscard]] Surroundings& without_movers() {
    if (!surroundings_->moving_triangles().empty()) surroundings_->place_movers({}, 0);
    return *surroundings_;
  }
  [[nodiscard]] bool is_walled_in(const Vec3& point, double lowest);

  Body body_;
  bool is_built_in_;
  std::unique_ptr<Surroundings> surroundings_;  // the stepper refers to it
  std::unique_ptr<Stepper> stepper_;
};

}  // namespace levelproof
