// Lets a game's own character controller move the player. Pass a factory of it as CheckOptions::controller.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

#include "level/level.h"
#include "level/profile.h"

namespace levelproof {

// The player's input during one tick.
struct Input {
  Vec3 velocity{};  // m/s wished for; up to the body's speed; its upward part counts only with `fly`
  bool jump = false;
  bool fly = false;  // held for as long as it flies, swims or climbs
  Buttons buttons{};
};

// The body between two ticks.
struct ControllerState {
  Vec3 feet{};                // the lowest point of its shape, with the padding
  Vec3 velocity{};            // m/s
  bool is_on_ground = false;  // it stands, and could jump
  // Whatever else the controller must know in the next tick, such as the jumps that it has made in the air. It is 0 for
  // a body that has been put at rest somewhere.
  std::uint64_t memory = 0;
};

class Controller {
 public:
  static constexpr double tick = 1.0 / 60;  // s

  Controller() = default;
  Controller(const Controller&) = delete;
  Controller& operator=(const Controller&) = delete;
  virtual ~Controller() = default;

  // Puts the body into the state, moves it for one tick, and returns the state that it is then in. The result must
  // depend on the arguments alone: runs are rewound and replayed, also on other controllers from the same factory.
  [[nodiscard]] virtual ControllerState step(const ControllerState& state, const Input& input) = 0;
};

// All that stops a body: the level's fixed parts, and each door that is shut. Both sides of a triangle stop it. Calls
// of a factory share these shapes, so it can keep what it builds from one for the next call.
using Solids = std::vector<std::shared_ptr<const Shape>>;

// Makes a controller of the body among the solids. The body's size includes its padding, and its step includes what it
// gains by riding up edges. The factory may be called on several threads at once, but each controller on one at a time.
using ControllerFactory = std::function<std::unique_ptr<Controller>(const Body&, const Solids&)>;

}  // namespace levelproof
