// Finds where the player can go in a level whose doors change. One solver covers the level with every such door shut.
// What an open door or an ability adds is found by a probe: a solver of the world in that other state, usually of just
// the door's surroundings. Each run of a probe is kept as a crossing between two nodes of the main solver.
#pragma once

#include "agents/progression/search.h"
#include "scenarios/progression/barriers.h"
#include "scenarios/shared/workspace.h"

namespace levelproof {

struct Crossing {
  Passage passage;  // between nodes
  Route route{};    // no legs for a move of the move graph, or for a passage that is not proven
  std::vector<int> abilities{};
};

// A snapshot of the region graph, with strongly connected components merged into areas. Passage i of its search is
// crossing i.
struct AreaMap {
  std::vector<Crossing> crossings;
  std::map<int, int> areas;  // by component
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

  // Finds all that the starts lead to in any state of the doors, and which target nodes can be touched from where.
  void explore(const std::vector<int>& starts, const std::vector<int>& targets);
  // Looks for more places from which to attack the action's enemy. Returns whether there were any.
  bool look_through_gaps(int action);
  // Whoever goes from node `from` to node `to` must have done the action.
  void require(int from, int to, int action) { forced_.push_back({from, to, action}); }

  [[nodiscard]] AreaMap area_map() const;
  // -1 if the region graph has no path to or from the node.
  [[nodiscard]] int area_of(const AreaMap& area_map, int node) const;

  // Solves the whole level as the progress state leaves it, to see whether the body gets from node `start` to anything
  // that is not in the `known` areas. What it finds is added, and is Proven. For the rest, an answer is Impossible only
  // if that node, and every action that would be new, are ruled out.
  [[nodiscard]] std::vector<Answer> look_beyond(const AreaMap& area_map, int start, const ProgressState& progress,
                                                bool arms_triggers, const Flags& known, const std::vector<int>& wanted);
  [[nodiscard]] std::size_t crossing_count() const { return crossings_.size(); }

 private:
  class Probe;

  // A state of the doors and abilities to probe, and where.
  struct ProbeTask {
    std::vector<int> opened{};  // barriers; it covers just their surroundings, or the whole level if there are none
    std::vector<int> abilities{};
    Box window{};               // it has the heights of the barriers, but does not limit the search vertically
    std::vector<int> stops{};   // a node of each component there, the nearest first
    std::vector<int> probed{};  // the nodes that it has been tried from
  };

  void add_action_targets(ReachSolver& solver, std::vector<int>& nodes) const;
  [[nodiscard]] bool rests_on(int barrier, const Vec3& feet) const;
  void add_probe_tasks();
  [[nodiscard]] bool is_one_leap(int first, int second);
  [[nodiscard]] Box window_of(const ProbeTask& task, const Box& focus) const;
  [[nodiscard]] std::vector<int> known_from(int source, const ProbeTask& task) const;
  [[nodiscard]] std::vector<int> stops_for(const std::vector<int>& opened, const Box& window, const Box& focus) const;
  void start_where_it_is_opened(const ProbeTask& task, std::vector<int>& sources) const;
  bool run_probe_task(ProbeTask& task);
  void run_probe_tasks();
  void explore_from(int node);
  void examine(int component);
  void examine_possible(int component, std::vector<int> possible);
  void step_off_door(int door, Move& touch) const;
  void add_action_crossings();
  void add_crossing(Crossing crossing);

  Workspace& workspace_;
  const Locks& locks_;
  Barriers barriers_;
  ReachSolver solver_;
  std::vector<int> action_nodes_;
  std::vector<int> targets_;
  std::vector<ProbeTask> probe_tasks_;
  std::vector<Crossing> crossings_;
  std::vector<std::array<int, 3>> forced_;
  std::vector<int> entries_;   // nodes that a start or a crossing puts the body on
  std::vector<int> examined_;  // a node of each component whose exits are known
  std::size_t moves_read_ = 0;
  bool is_complete_ = true;
  bool has_unplayed_trip_ = false;  // the body might get into a trigger, but found no way in and out again
};

// Lets a body that has just touched something come to rest at a node, preferably where it took off. The inputs are
// added to the leg.
[[nodiscard]] std::optional<int> come_to_rest(ReachModel& model, Route::Leg& leg);

}  // namespace levelproof
