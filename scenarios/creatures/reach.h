// Decides whether a creature gets from a spawn to a target: first by its nav grid, which is quick, and where that fails
// by a solver of its stand-in, which can also rule the way out.
#pragma once

#include "scenarios/creatures/population.h"

namespace levelproof {

struct CreatureRoute {
  Answer answer = Answer::Undecided;
  Trail trail{};
};

class CreatureReach {
 public:
  CreatureReach(Workspace& workspace, const Population& population, const Species& species);

  // Threads may share this one. It proves, or leaves undecided.
  [[nodiscard]] CreatureRoute try_nav_grid(const CreatureStart& start, const Marker& target) const;
  [[nodiscard]] CreatureRoute solve(const CreatureStart& start, const Marker& target);
  // For a target that the solver has ruled out.
  [[nodiscard]] Cause cause_of_failing(const CreatureStart& start, const Marker& target);

 private:
  struct Nodes {
    int start;
    int target;
  };

  [[nodiscard]] CreatureRoute route_along(const CreatureStart& start, const std::vector<Vec3>& line,
                                          const Marker& target) const;
  [[nodiscard]] ReachSolver& ground_solver();
  [[nodiscard]] Box window() const;
  [[nodiscard]] std::optional<Nodes> nodes_of(const CreatureStart& start, const Marker& target);

  Workspace& workspace_;
  const Species& species_;
  SquadContext kind_;
  const Environment& environment_;
  ProxyBody proxy_;
  std::optional<World> stretched_world_;
  std::optional<ReachSolver> ground_solver_;

  std::map<const Marker*, int> target_nodes_;
};

}  // namespace levelproof
