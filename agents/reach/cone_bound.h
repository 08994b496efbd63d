// A second bound on how high a flight must be to get to something new, for open, hilly ground.
//
// Lures (agents/reach/height_bound.h) go round walls, but rise so gently that a whole hillside lies above them. These
// cones stand on their tips at the prizes, take no notice of walls, and are as steep as the body's flight allows.
#pragma once

#include "agents/moves/jump_arc.h"
#include "agents/reach/height_bound.h"

namespace levelproof {

class PrizeCones {
 public:
  // Of the prizes that open air leads to from the spans. The hollow of a trunk would otherwise pull them all down.
  PrizeCones(const SpaceGrid& grid, const Body& body, std::span<const Prize> prizes, std::span<const int> spans);

  [[nodiscard]] bool may_lead_to_a_prize(const FlightRules& rules, const Flight& flight) const;

 private:
  static constexpr std::size_t cone_count = 3;
  using ConeHeights = std::array<float, cone_count>;

  [[nodiscard]] int index_of(double offset) const;
  void place(const Square& square, double height);
  void sweep(int direction);

  const SpaceGrid& grid_;
  std::array<double, cone_count> gradients_;
  std::vector<bool> is_open_;  // by span
  Vec3 corner_;
  int side_;  // squares each way
  double pitch_;
  std::vector<ConeHeights> heights_;  // the least of all cones, row by row
};

}  // namespace levelproof
