// Simulates an enemy in a streamed world. It hides behind a cover object, peeks out, shoots, and runs to the next one.
// Unlike a bot, it uses no nav grid, because the chunks around it are loaded and unloaded.
#pragma once

#include "agents/character/controller.h"
#include "core/random.h"
#include "sim/streaming/chunk_stream.h"

namespace levelproof {

// Where the body stands on the far side of the cover object, as seen from `eye`.
[[nodiscard]] std::optional<BodyState> standing_behind(CharacterController& controller, const CoverObject& cover_object,
                                                       const Vec3& eye);

// How many of five points on a body of that height are seen from `eye`: head, chest, both shoulders and knees.
inline constexpr int points_on_a_body = 5;
[[nodiscard]] int points_seen(const World& world, const Vec3& eye, const Vec3& feet, double height, double radius);

enum class AmbushStep : std::uint8_t { Hiding, Peeking, Shooting, Running };

class Ambusher {
 public:
  Ambusher(const BodyState& state, const Bots& skill, Random random) : state_(state), skill_(skill), random_(random) {
    begin(AmbushStep::Hiding);
  }

  // Advances by one tick. `target` is the player's head.
  void step(CharacterController& controller, const std::vector<CoverObject>& cover_objects, const Vec3& target);

  [[nodiscard]] const BodyState& state() const { return state_; }
  [[nodiscard]] AmbushStep doing() const { return doing_; }
  [[nodiscard]] double height_of(const Body& body) const {
    return body.height * (doing_ == AmbushStep::Hiding ? skill_.crouch : 1);
  }
  [[nodiscard]] int shots() const { return shots_; }
  // Runs that ended behind another cover object.
  [[nodiscard]] int covers_reached() const { return covers_reached_; }

 private:
  void begin(AmbushStep step);
  void decide(CharacterController& controller, const std::vector<CoverObject>& cover_objects, const Vec3& target);
  void run_to_cover(CharacterController& controller, const std::vector<CoverObject>& cover_objects, const Vec3& target);
  [[nodiscard]] double free_bearing(CharacterController& controller);

  BodyState state_;
  Bots skill_;
  Random random_;
  AmbushStep doing_ = AmbushStep::Hiding;
  double time_ = 0;      // s in this step
  double duration_ = 0;  // s after which it ends
  double next_shot_ = 0;
  int ticks_ = 0;
  Vec3 goal_{};   // where it is moving to
  int side_ = 0;  // to which it swerves on this run: 1 for left, -1 for right
  int shots_ = 0;
  int covers_reached_ = 0;
};

}  // namespace levelproof
