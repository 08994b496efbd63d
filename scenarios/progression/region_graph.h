// Where the player can go in a level whose doors change.
//
// One solver covers the level with every such door shut. What an open door or an ability adds is found by a probe: a
// solver of the world in that other setting, mostly of just the door's surroundings. Each run that a probe's body
// makes is kept as a crossing between two nodes of the main solver.
#pragma once

#include <functional>

#include "agents/progression/search.h"
#include "scenarios/progression/barriers.h"
#include "scenarios/shared/workspace.h"

namespace levelproof {

struct Crossing {
  Passage passage;  // between nodes
  Route route{};    // no legs for a move of the move graph, or for a passage that is not proven
  std::vector<int> abilities{};
};

// The region graph at one moment, on paper. Passage i of its progression search is crossing i.
struct AreaMap {
  std::vector<Crossing> crossings;
  std::map<int, int> areas;  // by place
  std::vector<int> nodes;    // one of each area
  ProgressionSearch search;
};

class RegionGraph {
 public:
  explicit RegionGraph(Workspace& workspace);

  [[nodiscard]] ReachSolver& solver() { return solver_; }
  [[nodiscard]] const Barriers& barriers() const { return barriers_; }
  // The node whose target is touched to do the action; -1 for a trigger.
  [[nodiscard]] int node_of_action(int action) const { return action_nodes_[action]; }
  [[nodiscard]] bool is_complete() const { return is_complete_ && !has_unplayed_trip_; }

  // Finds all that any setting leads to from the starts, and which of the target nodes can be touched from where.
  void explore(const std::vector<int>& starts, const std::vector<int>& targets);
  // Whoever goes from node `from` to node `to` must have done the action.
  void require(int from, int to, int action) { forced_.push_back({from, to, action}); }

  [[nodiscard]] AreaMap area_map() const;
  // -1 if the region graph has no way there or from there.
  [[nodiscard]] int area_of(const AreaMap& area_map, int node) const;

  // Solvers the whole level as the facts leave it, to see whether the body gets from node `start` to anything that
  // is not in the `known` areas. What it finds is added, and is Proven. For the rest, an answer is Impossible only if
  // that node, and every action that would be new, are ruled out.
  [[nodiscard]] std::vector<Answer> look_beyond(const AreaMap& area_map, int start, const ProgressState& progress,
                                                bool arms_triggers, const Flags& known, const std::vector<int>& wanted);
  [[nodiscard]] std::size_t crossing_count() const { return crossings_.size(); }

 private:
  class Probe;

  // A setting to probe, and where.
  struct Venture {
    std::vector<int> opened{};  // barriers; it covers just their surroundings, or the whole level if there are none
    std::vector<int> abilities{};
    std::vector<int> stops{};   // a node of each place there, the nearest first
    std::vector<int> probed{};  // the nodes that it has been tried from
  };

  void add_action_targets(ReachSolver& solver, std::vector<int>& nodes) const;
  [[nodiscard]] bool rests_on(int barrier, const Vec3& feet) const;
  void add_ventures();
  [[nodiscard]] Box window_of(const Venture& venture) const;
  [[nodiscard]] std::vector<int> stops_for(const std::vector<int>& opened, const Box& window, const Box& focus) const;
  void start_where_it_is_opened(const Venture& venture, std::vector<int>& sources) const;
  bool run_venture(Venture& venture);
  void run_ventures();
  void explore_from(int node);
  void examine(int component);
  void examine_possible(int component, const std::vector<int>& possible);
  void step_off_door(int door, Move& touch) const;
  void add_action_crossings();
  void add_crossing(Crossing crossing);

  Workspace& workspace_;
  const Locks& locks_;
  Barriers barriers_;
  ReachSolver solver_;
  std::vector<int> action_nodes_;
  std::vector<int> targets_;
  std::vector<Venture> ventures_;
  std::vector<Crossing> crossings_;
  std::vector<std::array<int, 3>> forced_;
  std::vector<int> entries_;   // nodes that a start or a crossing puts the body on
  std::vector<int> examined_;  // a node of each place whose ways on are known
  std::size_t moves_read_ = 0;
  bool is_complete_ = true;
  bool has_unplayed_trip_ = false;  // the body might get into a trigger, but found no way in and out again
};

// Lets a body that has just touched something come to rest at a node, if it can where it took off. The inputs are
// added to the leg.
[[nodiscard]] std::optional<int> come_to_rest(ReachModel& model, Route::Leg& leg);

}  // namespace levelproof
