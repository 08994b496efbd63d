// Finds plugs: props that fill a passage, so that no easing of the body's limits gets it past them.
#pragma once

#include "agents/reach/model.h"

namespace levelproof {

struct Plug {
  int before;  // a node of the known ground
  int behind;  // a node of other ground, to which the body could walk straight if it were not for the props
  Vec3 position;
  std::vector<std::string> objects;
  bool may_be_wall;  // it is just as high as what it touches
};

[[nodiscard]] std::vector<Plug> find_plugs(const Level& level, const ReachModel& model, const ComponentSet& known,
                                           const Box& window);

}  // namespace levelproof
