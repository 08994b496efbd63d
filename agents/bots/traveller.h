// Walks the player over long distances without a nav grid, for the streaming check. It simulates each short leg first.
#pragma once

#include <deque>
#include <map>

#include "agents/character/controller.h"

namespace levelproof {

// The body standing on the highest ground as near to the point as it can, horizontally within the range.
[[nodiscard]] std::optional<BodyState> standing_near(CharacterController& controller, const Vec3& point, double range);

class Traveller {
 public:
  // No leg is longer than `longest_leg` metres, apart from a fall at its end.
  Traveller(const Body& body, double longest_leg);

  struct Leg {
    std::vector<BodyState> states{};      // after each tick; empty if it cannot move
    std::optional<Vec3> fell_out_from{};  // where it last stood, on a leg that it tried, and did not take
  };
  // The leg nearest to the bearing that makes progress, preferring less visited ground. It ignores falls beyond `area`.
  [[nodiscard]] Leg next_leg(CharacterController& controller, const BodyState& from, double bearing, const Box& area);

 private:
  using Square = std::pair<std::int64_t, std::int64_t>;

  [[nodiscard]] std::vector<BodyState> try_leg(CharacterController& controller, BodyState state, double bearing,
                                               bool jumps) const;
  [[nodiscard]] Square square_of(const Vec3& point) const;
  void remember(const Vec3& point);

  int leg_ticks_;
  double leg_length_;
  int side_ = 1;  // to which it last turned off, so that it keeps going around the same way
  std::map<Square, int> visits_;
  std::deque<Square> trail_;
};

}  // namespace levelproof
