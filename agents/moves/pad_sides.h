// A jump pad may reach into a floor or through a wall, and lets the body out only on the side where it came in. The
// space grid has no spans inside a pad, so a small grid of a body that it does not throw tells the sides apart.
#pragma once

#include <set>

#include "agents/reach/model.h"

namespace levelproof {

class PadSides {
 public:
  // `feet` holds every position at which the pad acts.
  PadSides(const ReachModel& model, int launcher, const Box& feet);

  // Both return spans of the model: those that a body can come out into, from one of the open spans or positions.
  [[nodiscard]] std::vector<int> outlets_from(const std::vector<bool>& is_open) const;
  [[nodiscard]] std::vector<int> outlets_from(std::span<const Vec3> positions) const;

 private:
  struct Rim {
    int span;
    std::set<int> sides;
  };

  [[nodiscard]] bool meets_another_pad() const;
  [[nodiscard]] std::vector<Rim> rims() const;
  [[nodiscard]] static std::vector<int> spans_on(const std::vector<Rim>& rims, const std::set<int>& sides);

  const ReachModel& model_;
  int launcher_;
  Box feet_;
  SpaceGrid inside_;
  std::vector<int> side_of_;  // by span of `inside_`; -1 where the pad does not act
};

}  // namespace levelproof
