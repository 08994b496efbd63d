// Answers one question for the reach solver, by rounds of flooding, proving and refining.
#pragma once

#include <map>
#include <unordered_set>

#include "agents/reach/refinement.h"
#include "agents/reach/solver.h"

namespace levelproof {

// Only a whole round, which floods from all proven ground, can rule anything out. Between two of them come local
// rounds, which flood from just around the doubtful paths, and cost far less.
class ReachQuery {
 public:
  ReachQuery(ReachSolver& solver, const Question& question);

  [[nodiscard]] Outcome run();

 private:
  // A component whose entrances are in doubt, and how fine a grid they are worth.
  struct Focus {
    int node;
    double finest;
    bool on_foot_only;
  };

  [[nodiscard]] std::optional<Outcome> send_scouts();
  [[nodiscard]] std::optional<Outcome> outcome_if_little_is_left() const;
  bool covers_all_at_once();
  [[nodiscard]] Outcome decide_in_rounds();
  void step_to_targets();
  void rule_out_sealed();
  void begin_whole_round();
  void begin_local_round(const std::vector<Box>& areas);
  void begin_round();
  void admit(std::span<const int> nodes);
  [[nodiscard]] std::vector<std::vector<int>> flood_to_frontier();
  void explore();
  void explore_fully(bool is_local);
  [[nodiscard]] int tries_for(int component) const;
  bool may_try(int component);
  bool try_component(std::vector<int> approaches);
  bool take_rides();
  [[nodiscard]] std::vector<int> approaches_to_play() const;
  bool play_at_gateways();
  [[nodiscard]] bool is_near_unrest(const Path& path) const;
  bool may_rush(const Path& path, int goal);
  void flood_on();
  bool pass_moves();
  bool pass_rides(std::vector<bool>& is_passed, bool are_known);
  [[nodiscard]] int way_into(int entrance) const;
  bool finds_more_ground();

  [[nodiscard]] std::vector<Focus> casual_foci() const;
  [[nodiscard]] std::vector<Focus> gateways(Refinement& refinement) const;
  bool refine_locally(const std::vector<Focus>& foci, Refinement refinement);
  void add_entrances(const Focus& focus, Refinement& refinement) const;

  [[nodiscard]] Outcome outcome() const;
  [[nodiscard]] std::unordered_set<int> ruled_out_by_moves() const;
  [[nodiscard]] Outcome outcome_if_it_could_fly() const;
  [[nodiscard]] bool is_worth_refining(const Outcome& outcome) const;
  [[nodiscard]] bool is_answered() const;
  [[nodiscard]] bool is_settled() const { return question_.extent != Question::Extent::Everywhere && is_answered(); }
  // Whether tries count against the question's steps.
  [[nodiscard]] bool is_hasty() const {
    return (flood_.scouts() > 0 || !model_.world().movers().empty()) && question_.max_steps != Flood::unlimited;
  }
  [[nodiscard]] bool has_budget() const;
  [[nodiscard]] bool has_dense_budget() const {
    return model_.dense_work() - first_dense_work_ <= question_.max_dense_work;
  }
  [[nodiscard]] bool has_wanted_in_frontier() const;
  [[nodiscard]] bool is_known(int node) const { return known_.contains(graph_.component_of(node)); }
  [[nodiscard]] bool is_sealed(int node) const { return sealed_.contains(node); }
  [[nodiscard]] bool is_wanted(int node) const { return wanted_.contains(graph_.component_of(node)); }

  ReachSolver& solver_;
  ReachModel& model_;
  const MoveGraph& graph_;
  Flood& flood_;
  const Question& question_;
  std::int64_t first_step_;
  std::size_t first_cell_;
  std::int64_t first_dense_work_;
  int refinements_ = 0;
  std::optional<int> scout_;
  std::unordered_set<int> sealed_;       // the wanted nodes that the body could not even fly to
  std::int64_t casual_tries_left_;       // of small components that are not wanted
  std::unordered_set<int> tried_;        // such components
  std::unordered_set<int> passed_over_;  // the others

  // These hold for one round. Components are the keys, and approaches are indices into the flood's.
  std::unordered_set<int> known_;
  std::unordered_set<int> wanted_;
  std::map<int, std::vector<int>> frontier_;  // approaches straight from known ground
  std::map<int, int> first_approach_;         // to each component that might be reached
  std::vector<bool> open_spans_;              // found when a ride first needs them
  std::size_t next_approach_ = 0;
  bool is_local_ = false;
  std::vector<Focus> foci_;  // of a local round
  // From this approach on, the path begins with a ride that the body has tried. No finer grid helps there.
  std::size_t first_ridden_ = 0;
};

}  // namespace levelproof
