// Answers one question for the reach solver, for a body that flies.
#pragma once

#include <map>
#include <unordered_set>

#include "agents/reach/airspace.h"
#include "agents/reach/solver.h"

namespace levelproof {

// Each round floods the air from all proven ground, and the body tries what the flood comes to. Where something that is
// wanted is neither flown to nor ruled out, the cells on the way are halved for the next round.
class FlyingReachQuery {
 public:
  FlyingReachQuery(ReachSolver& solver, Airspace& airspace, const Question& question);

  [[nodiscard]] Outcome run();

 private:
  // What a round knows of a component or target that the flood came to.
  struct Lead {
    std::vector<int> pockets{};  // the likeliest first
    std::vector<Square> tried{};
  };

  void begin_round();
  void admit(std::span<const int> nodes);
  void flood();
  void look_around(int pocket);
  void approach(int node, int pocket, const Heights& heights);
  [[nodiscard]] bool is_worth_trying(int node, int pocket, const Lead& lead) const;
  [[nodiscard]] std::vector<int> cells_in_doubt();
  [[nodiscard]] Outcome outcome() const;

  [[nodiscard]] bool is_answered() const;
  [[nodiscard]] bool has_budget() const;
  [[nodiscard]] bool is_known(int node) const { return known_.contains(graph_.component_of(node)); }
  [[nodiscard]] bool is_wanted(int node) const { return wanted_.contains(graph_.component_of(node)); }

  ReachSolver& solver_;
  ReachModel& model_;
  const MoveGraph& graph_;
  Airspace& airspace_;
  const Question& question_;
  std::int64_t first_step_;
  std::size_t first_cell_;
  int refinements_ = 0;

  // These hold for one round, and name components.
  std::unordered_set<int> known_;
  std::unordered_set<int> wanted_;  // also the entrances of links
  std::map<int, Lead> leads_;
  std::multimap<int, int> off_centre_nodes_;  // the poses that their foothold does not name, by pocket
  bool is_settled_ = false;                   // the flood need not go on
};

}  // namespace levelproof
