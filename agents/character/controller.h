// A controller moves a body at a fixed tick rate. The character controller puts one in a world: ours, or a game's own.
#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "agents/character/body_state.h"
#include "sim/collision/surroundings.h"

namespace levelproof {

class Controller {
 public:
  Controller() = default;
  Controller(const Controller&) = delete;
  Controller& operator=(const Controller&) = delete;
  virtual ~Controller() = default;

  // Restores the state, moves the body for one tick, and saves the state that it is then in. The result must depend on
  // the arguments alone: runs are rewound and replayed, also on other controllers from the same factory.
  [[nodiscard]] virtual BodyState step(BodyState state, const Input& input) = 0;
};

// Makes a controller for one thread. The surroundings outlive it, and give it the world, its doors, and sweeps.
// Their triangles last until the step ends.
using ControllerFactory = std::function<std::unique_ptr<Controller>(const Body&, Surroundings&)>;

// Where a teleporter puts the feet. An exit that is sunk into the floor lets the body out on top.
[[nodiscard]] Vec3 teleporter_exit(const Launcher& teleporter, const Body& body, Surroundings& surroundings);

// It caches nearby triangles, so each thread needs its own copy.
class CharacterController {
 public:
  // With no factory, the body is moved by a KinematicController.
  CharacterController(const World& world, WorldState state, const Body& body, ControllerFactory factory = {});
  CharacterController(const CharacterController& other)
      : CharacterController(other.world(), other.world_state(), other.body_, other.factory_) {}
  CharacterController(CharacterController&&) = default;
  CharacterController& operator=(const CharacterController&) = delete;
  ~CharacterController() = default;

  [[nodiscard]] BodyState step(const BodyState& state, const Input& input) {
    surroundings_->trim();
    return controller_->step(state, input);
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
  [[nodiscard]] bool is_built_in() const { return !factory_; }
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
  ControllerFactory factory_;
  std::unique_ptr<Surroundings> surroundings_;  // the controller refers to it
  std::unique_ptr<Controller> controller_;
};

}  // namespace levelproof
