// A second bound on how high an arc must be to get to something new, for open, hilly ground.
//
// Height bounds (agents/reach/height_bound.h) go round walls, but rise so gently that a whole hillside lies above them.
// These cones stand on their tips at the unreached targets, take no notice of walls, and are as steep as the body's arc
// allows.
#pragma once

#include "agents/moves/jump_arc.h"
#include "agents/reach/height_bound.h"

namespace levelproof {

class ConeBound {
 public:
  // Of the unreached targets that open air leads to from the spans. The hollow of a trunk would otherwise pull them all
  // down.
  ConeBound(const SpaceGrid& grid, const Body& body, std::span<const UnreachedTarget> unreached_targets,
            std::span<const int> spans);

  [[nodiscard]] bool may_reach_a_target(const JumpArcRules& rules, const JumpArc& arc) const;

 private:
  static constexpr std::size_t cone_count = 3;
  using ConeHeights = std::array<float, cone_count>;

  [[nodiscard]] int index_of(double offset) const;
  void add_cone(const Square& square, double height);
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
