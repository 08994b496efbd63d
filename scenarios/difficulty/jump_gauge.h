// Measures what a jump has to spare, by letting weaker bodies make it, and the real one make it sooner and later.
#pragma once

#include "agents/moves/leap.h"
#include "agents/reach/solver.h"
#include "scenarios/difficulty/played_jump.h"
#include "scenarios/report.h"

namespace levelproof {

// A body whose every move goes only this share as far, or as high, in the same time.
struct Weakening {
  enum class Axis : std::uint8_t { Across, Up };
  Axis axis = Axis::Across;
  double share = 1;

  [[nodiscard]] Body of(Body body) const;
};

class JumpGauge {
 public:
  // It may have been played by a weaker body than that of `setup`.
  JumpGauge(const World& world, const ReachSetup& setup, PlayedJump jump);

  [[nodiscard]] const PlayedJump& jump() const { return jump_; }
  // m by which the body could fall short, across or upwards, or `enough` if it is at least that.
  [[nodiscard]] double slack(double enough);
  // The most ticks in a row, of a straight run-up at top speed, at which it can take off. By a mover it waits instead.
  [[nodiscard]] int ticks();
  // Whether a body with fewer moves makes it too.
  [[nodiscard]] bool is_made_by(const Body& lesser) { return try_as(lesser, {}).has_value(); }
  // The weakening that takes this much from the jump, along the axis that `slack` found the tighter.
  [[nodiscard]] Weakening weakening_by(double loss) const { return weakening_by(loss, tighter_); }

 private:
  using Axis = Weakening::Axis;

  [[nodiscard]] BodyState walk_straight(const BodyState& start, const Vec3& offset);
  void find_ends();
  void find_bends();
  [[nodiscard]] Weakening weakening_by(double loss, Axis axis) const;
  [[nodiscard]] double slack_along(Axis axis, double enough);
  [[nodiscard]] std::optional<double> try_as(const Body& body, const Weakening& weakening);
  [[nodiscard]] bool has_crossed(const InputDriver& driver);
  [[nodiscard]] Gap gap_from(const BodyState& start) const;
  [[nodiscard]] std::vector<BodyState> run_up();
  [[nodiscard]] int good_take_off(std::span<const BodyState> run);
  [[nodiscard]] bool can_take_off(const BodyState& state);

  CharacterController controller_;
  CharacterController walker_;  // the same body with no inertia, to find out where the ground leads
  PlayedJump jump_;
  Gap gap_{};
  std::vector<BodyState> starts_;  // the one that last served comes first
  BodyState brink_;
  std::array<double, 2> extents_{};  // m that the jump must go along each axis, at least; 0 if that is no limit
  bool is_timed_;                    // it begins or ends on a mover
  Round last_round_ = Round::Common;
  Axis tighter_ = Axis::Across;
  std::array<double, 2> known_{};      // m of slack along each axis
  std::array<bool, 2> is_measured_{};  // if not, there may be more
};

}  // namespace levelproof
