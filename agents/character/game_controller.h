// Moves the body by a game's own controller, which knows only the solids. This applies the rest of the level round it:
// kill volumes, fatal drops, falling out, hurt, pads and teleporters.
#pragma once

#include "agents/character/controller.h"
#include "sim/collision/controller_pool.h"

namespace levelproof {

// The things in the world that a game's controller is not given, such as "movers". A run that meets one is abandoned.
[[nodiscard]] std::vector<std::string_view> unknown_to_game_controller(const World& world);

class GameController final : public Stepper {
 public:
  GameController(const Body& body, Surroundings& surroundings);
  ~GameController() override;

  [[nodiscard]] BodyState step(BodyState state, const Input& input) override;

 private:
  [[nodiscard]] ControllerState move(const BodyState& state, Input input);
  void find_ground(const BodyState& before, BodyState& state, const Input& input);
  void count_air_moves(const BodyState& before, BodyState& state, const Input& input) const;
  [[nodiscard]] bool meets_death(const Vec3& from, const Vec3& to);
  [[nodiscard]] bool meets_the_unknown(const BodyState& before, const BodyState& state) const;

  const World& world_;
  Body body_;
  Capsule capsule_;
  Surroundings& surroundings_;
  std::shared_ptr<ControllerPool> pool_;
  ControllerPool::Entry borrowed_{};  // from the first step on
};

}  // namespace levelproof
