// Holds the walking distance between every node of a tactical map and the nearest source. Threads may share it.
//
// A search along the edges alone would overestimate by up to 8% at some bearings, and so find a fair map unfair once it
// is rotated. This uses fast marching instead: a path may come from anywhere between two neighbours.
#pragma once

#include <cstdint>
#include <vector>

#include "agents/bots/tactical_map.h"

namespace levelproof {

struct NavPathStep {
  int node;
  int link = -1;  // the off-mesh link by which the body comes to it
};

using NavPath = std::vector<NavPathStep>;

class DistanceField {
 public:
  // Drops run one way, so it matters whether the body comes from the sources or goes to them.
  enum class Sense : std::uint8_t { From, Towards };

  struct Source {
    int node;
    double cost = 0;  // m
  };

  DistanceField(const TacticalMap& map, Sense sense, const std::vector<Source>& sources);

  // m, or infinity.
  [[nodiscard]] double cost(int node) const { return visits_[node].cost; }
  [[nodiscard]] bool reaches(int node) const { return std::isfinite(visits_[node].cost); }
  // The path between a reached node and the source, in the order of travel.
  [[nodiscard]] NavPath path_of(int node) const;

 private:
  struct Visit {
    float cost = std::numeric_limits<float>::infinity();
    int next = -1;    // towards the source; along an axis, if there is a `slant`
    int slant = -1;   // the diagonal neighbour beside it; if there is no `share`, the off-mesh link
    float share = 0;  // how far towards `slant` the path lies
  };

  class March;

  Sense sense_;
  std::vector<Visit> visits_;
};

}  // namespace levelproof
