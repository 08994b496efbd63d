// Picks the cells along a path in which the flood may have been too optimistic, so that they can be split.
#pragma once

#include <vector>

#include "agents/reach/flood.h"

namespace levelproof {

struct Refinement {
  std::vector<int> cells;
  std::vector<int> start_nodes;  // of the paths that they lie on

  // No cell is picked whose halves would be smaller than `finest`.
  void add(const ReachModel& model, const Path& path, double finest);
  // Sorts both lists and removes repeats.
  void tidy();
};

}  // namespace levelproof
