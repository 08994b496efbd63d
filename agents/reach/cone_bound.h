// Prunes jump arcs over open, hilly ground. Height bounds (height_bound.h) go around walls, but rise so gently that a
// whole hillside lies above them. These cones stand on their tips at the unreached targets, ignore walls, and are as
// steep as the body's arc allows. An arc that is below one of them reaches nothing new.
#pragma once

#include "agents/moves/jump_arc.h"
#include "agents/reach/height_bound.h"

namespace levelproof {

class ConeBound {
 public:
  // Uses only the unreached targets that open air leads to from the spans. The hollow inside of a tree trunk would
  // otherwise pull all cones down.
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
