// The character controller moves a capsule or a box at a fixed tick rate. It walks, steps, slides, falls and jumps, and
// may also crouch, swim, climb, fly, and ride jump pads and teleporters.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "sim/collision/footing.h"
#include "sim/collision/surroundings.h"

namespace levelproof {

// Each mode has a row in the table in CharacterController::step.
enum class MovementMode : std::uint8_t {
  Walking,
  Scrambling,  // halfway up a slanted riser: it cannot jump, and falls unless it goes on
  Falling,
  Flying,
  Swimming,
  Climbing,
};

enum class Fate : std::uint8_t { Alive, Killed, FellOut };

struct BodyState {
  Vec3 feet{};
  Vec3 velocity{};    // m/s
  double ground = 0;  // height of the contact that carries it; in a fall, the one that it left; in flight, its feet
  MovementMode mode = MovementMode::Falling;
  Fate fate = Fate::Alive;
  bool is_teleported = false;  // in the last tick
  int launcher = -1;           // index of the one that acted on it in the last tick

  [[nodiscard]] bool is_afloat() const { return mode == MovementMode::Swimming || mode == MovementMode::Climbing; }
  [[nodiscard]] bool is_alive() const { return fate == Fate::Alive; }
  [[nodiscard]] bool is_standing() const { return mode == MovementMode::Walking && is_alive(); }
  friend bool operator==(const BodyState&, const BodyState&) = default;
};

inline BodyState standing_at(const Vec3& feet, double ground) {
  return {feet, {}, ground, MovementMode::Walking, Fate::Alive};
}

// The player's input during one tick.
struct Input {
  Vec3 velocity{};  // m/s wished for; up to the body's speed; its upward part counts only with `fly`
  bool jump = false;
  bool fly = false;  // held for as long as it flies, swims or climbs
};

// The input with which a body in the air keeps its velocity.
inline Input coasting(const BodyState& state) { return {horizontal(state.velocity)}; }

// m from one tick to the next. A teleport has no length.
inline double travelled(const BodyState& before, const BodyState& after) {
  return after.is_teleported ? 0 : distance(before.feet, after.feet);
}

// m/s^2. What holds the body up can also steer it, even if it has no say in a jump.
inline double flight_acceleration(const Body& body) { return std::max(body.air_acceleration, body.gravity); }

// A step depends on its arguments alone. The controller caches nearby triangles, so each thread needs its own.
class CharacterController {
 public:
  CharacterController(const World& world, WorldState state, const Body& body);

  [[nodiscard]] BodyState step(BodyState state, const Input& input);

  // Stands the body on the floor below the point, or up to a step above it, and lets it slide to rest.
  // Nothing if it does not fit there. The state that comes back may be dead. Where the feet would end below
  // `lowest`, it may also be nothing, or still falling.
  [[nodiscard]] std::optional<BodyState> settle(const Vec3& point, double lowest = -infinity);

  [[nodiscard]] std::optional<SweepHit> first_hit(const Vec3& feet, const Vec3& motion) {
    return surroundings_.first_hit(feet, motion);
  }

  // Where a teleporter puts the feet. An exit that is sunk into the floor lets the body out on top.
  [[nodiscard]] Vec3 exit_of(const Launcher& teleporter);
  [[nodiscard]] const Medium* medium_at(const Vec3& feet) const { return world_.zones().medium_at(body_, feet); }

  [[nodiscard]] const Body& body() const { return body_; }
  [[nodiscard]] const World& world() const { return world_; }
  [[nodiscard]] const WorldState& world_state() const { return surroundings_.state(); }

 private:
  struct Floor {
    double feet;
    double contact;
    double normal_y;
    bool on_face;
    const Triangle* triangle;
  };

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
  [[nodiscard]] bool is_walled_in(const Vec3& point, double lowest);
  [[nodiscard]] bool is_separated(const NearSolid& solid, const Vec3& feet, double rise) const;
  [[nodiscard]] std::optional<Floor> floor_under(const Vec3& feet, double depth);

  const World& world_;
  Body body_;
  Capsule capsule_;
  Footing footing_;
  double steepest_gradient_;
  Surroundings surroundings_;
  const Triangle* last_floor_ = nullptr;
};

}  // namespace levelproof
