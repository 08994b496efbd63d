// Measures sight, exposure and cover from each of a set of viewpoints. The `balance` check and the `sight` command use
// it.
#pragma once

#include "agents/bots/tactical_map.h"
#include "core/random.h"
#include "scenarios/balance.h"

namespace levelproof {

// The other points that one point can fire at.
struct FieldOfFire {
  int points = 0;
  double height = 0;  // m above them, in the mean
};

struct ViewpointSet {
  std::vector<Vantage> points;
  std::vector<FieldOfFire> fields_of_fire;
};

// The points are the eyes of standing bodies.
[[nodiscard]] ViewpointSet measure_viewpoints(const Sightlines& lines, const std::vector<Vec3>& eyes,
                                              const Profile& profile, int threads);

// One random node from each of `count` patches of equal area.
[[nodiscard]] std::vector<int> stratified_nodes(const TacticalMap& map, int count, Random& random);

// A standing body's eyes near the node. They are off the level's grid, along which rays slip through corners.
[[nodiscard]] Vec3 eyes_near(const TacticalMap& map, int node, Random& random);

}  // namespace levelproof
