// Finds the settings with which our body passes the same lanes of the gym as another controller.
#pragma once

#include <map>
#include <optional>
#include <set>

#include "generators/gym/plan.h"

namespace levelproof::gym {

// Whether the controller passed each size of each kind, by the kind's name.
using LaneResults = std::map<std::string, std::map<double, bool>, std::less<>>;

// Takes the name of a lane's goal. Throws InputError.
void add_result(LaneResults& results, const std::string& goal, bool has_passed);

struct KindFit {
  const ObstacleRule* rule = nullptr;
  // The controller's limit lies between these.
  std::optional<double> hardest_passed{};
  std::optional<double> easiest_failed{};
  double limit = 0;  // of the fitted body
  int lanes = 0;
  std::vector<double> disagreements{};  // the sizes that the fitted body takes otherwise
  Sizes next{};                         // that would narrow the limit; none if it is narrow enough
};

struct BodyFit {
  Body body;  // as it is written in a profile
  std::vector<KindFit> kinds;
};

// Changes only what the results contradict. Of two settings that would do, one that is not `measured` goes first.
[[nodiscard]] BodyFit fit_body(const Body& base, const LaneResults& results, const std::set<std::string>& measured);

}  // namespace levelproof::gym
