// What is seen from each of a set of points.
#pragma once

#include <vector>

#include "agents/bots/tactical_map.h"
#include "core/random.h"
#include "scenarios/balance.h"

namespace levelproof {

// What one point has under its gun.
struct Command {
  int points = 0;
  double height = 0;  // m above them, in the mean
};

struct Vantages {
  std::vector<Vantage> points;
  std::vector<Command> commands;
};

// The points are the eyes of standing bodies.
[[nodiscard]] Vantages survey_sight(const Sightlines& lines, const std::vector<Vec3>& eyes, const Profile& profile,
                                    int threads);

// One spot from each of so many patches of equal area.
[[nodiscard]] std::vector<int> stratified_spots(const Arena& arena, int count, Random& random);

// A standing body's eyes near the spot. They are off the level's grid, along which rays slip through corners.
[[nodiscard]] Vec3 eyes_near(const Arena& arena, int spot, Random& random);

}  // namespace levelproof
