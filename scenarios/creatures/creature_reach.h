// Decides whether a creature gets from a spawn to a target: first by its nav grid, which is quick, and where that fails
// by a reach solver for its proxy body, which can also rule the route out.
#pragma once

#include "agents/creatures/creature_run.h"
#include "scenarios/creatures/population.h"

namespace levelproof {

struct CreatureRoute {
  Answer answer = Answer::Undecided;
  Trail trail{};
};

class CreatureReach {
 public:
  // The solver looks only within `window`. Targets must outlive it.
  CreatureReach(Workspace& workspace, SquadContext context, std::string body, const Box& window);

  // Thread-safe. Its answer is Proven or Undecided.
  [[nodiscard]] CreatureRoute try_nav_grid(const CreatureStart& start, const Marker& target) const;
  [[nodiscard]] CreatureRoute solve(const CreatureStart& start, const Marker& target);
  // Whether its proxy body gets to any of the targets. Only Impossible says anything about the creature itself.
  [[nodiscard]] Answer ask(const Vec3& feet, const std::vector<const Marker*>& targets);
  // One for each target. The solver must have ruled them all out.
  [[nodiscard]] std::vector<Cause> causes_of_failing(const Vec3& feet, const std::vector<const Marker*>& targets);

 private:
  [[nodiscard]] ReachSolver& solver();
  [[nodiscard]] std::optional<int> start_node(const Vec3& feet);
  [[nodiscard]] std::vector<int> target_nodes(const std::vector<const Marker*>& targets);

  Workspace& workspace_;
  SquadContext context_;
  std::string name_;
  ProxyBody proxy_;
  Box window_;  // in the solver's world
  std::optional<World> stretched_world_;
  std::optional<ReachSolver> solver_;
  std::map<const Marker*, int> target_nodes_;
};

}  // namespace levelproof
