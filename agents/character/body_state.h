// The state of a body between two ticks, and the input that takes it from one to the next.
#pragma once

#include <cstdint>

#include "level/controller.h"
#include "sim/collision/crate_body.h"

namespace levelproof {

// Each mode has a row in the table in KinematicController::step.
enum class MovementMode : std::uint8_t {
  Walking,
  Scrambling,  // halfway up a slanted riser: it cannot jump, and falls unless it goes on
  Falling,
  Flying,
  Swimming,
  Climbing,
  Dashing,
  Mantling,
};

// A run is abandoned where a game's own controller meets something that it does not know of.
enum class Fate : std::uint8_t { Alive, Killed, FellOut, Abandoned };

// What the body has done since it last stood.
struct AirTime {
  std::uint8_t jumps = 0;  // in the air
  bool has_dashed = false;
  bool may_release = false;       // it is in a jump that can be cut short
  std::uint8_t coyote_ticks = 0;  // in which it can still jump as from the ground
  std::uint8_t ticks_left = 0;    // of a dash or a mantle
  std::array<float, 2> wall{};    // x and z of the way that the wall faces which it last jumped off

  friend bool operator==(const AirTime&, const AirTime&) = default;
};

struct BodyState {
  Vec3 feet{};
  Vec3 velocity{};    // m/s
  double ground = 0;  // height of the contact that carries it; in a fall, the one that it left; in flight, its feet
  MovementMode mode = MovementMode::Falling;
  Fate fate = Fate::Alive;
  bool is_teleported = false;  // in the last tick
  int launcher = -1;           // index of the one that acted on it in the last tick
  std::uint64_t memory = 0;    // see ControllerState
  AirTime air{};
  float damage = 0;     // health that it has lost since it last stood outside every hurt volume
  int tick = 0;         // since the run began; it is counted only in a world that has movers
  int carrier = -1;     // index of the mover that it stands on
  CrateMotion crate{};  // of the one that is loose

  [[nodiscard]] bool is_in_air() const { return mode == MovementMode::Falling || mode >= MovementMode::Dashing; }
  [[nodiscard]] bool is_afloat() const { return mode == MovementMode::Swimming || mode == MovementMode::Climbing; }
  [[nodiscard]] bool is_alive() const { return fate == Fate::Alive; }
  [[nodiscard]] bool is_standing() const { return mode == MovementMode::Walking && is_alive(); }
  friend bool operator==(const BodyState&, const BodyState&) = default;
};

inline BodyState standing_at(const Vec3& feet, double ground) {
  return {feet, {}, ground, MovementMode::Walking, Fate::Alive};
}

// The input with which a body in the air keeps its velocity.
inline Input coasting(const BodyState& state) { return {horizontal(state.velocity)}; }

// m from one tick to the next. A teleport has no length.
inline double travelled(const BodyState& before, const BodyState& after) {
  return after.is_teleported ? 0 : distance(before.feet, after.feet);
}

// m/s^2. What holds the body up can also steer it, even if it has no say in a jump.
inline double flight_acceleration(const Body& body) { return std::max(body.air_acceleration, body.gravity); }

}  // namespace levelproof
