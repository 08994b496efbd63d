// Floods the space grid to everywhere that a walking body might get, by steps and by jump arcs through the spans. It is
// optimistic: what the flood does not reach, the body cannot.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <queue>
#include <unordered_map>
#include <vector>

#include "agents/moves/jump_arc.h"
#include "agents/moves/move_type.h"
#include "agents/reach/cone_bound.h"
#include "agents/reach/model.h"

namespace levelproof {

// How the flood got somewhere: by a step from a foothold, or at the end of an arc.
struct Arrival {
  int from = -1;
  int arc = -1;
  int arcs = 0;    // on the whole path from a source
  float cost = 0;  // low for a path that the body is likely to manage
};

// A possible path to a node that is not a source.
struct Approach {
  int node;
  int foothold;  // -1 for a target
  Arrival arrival;
};

struct Waypoint {
  int span;
  int foothold;   // -1 in the air
  double height;  // in the air: about where the feet are
  bool is_bent;

  [[nodiscard]] Vec3 feet_in(const SpaceGrid& grid) const { return grid.cell_of_span(span).square.centre + up(height); }
};

struct Path {
  int start_node;
  std::vector<Waypoint> points;
  std::vector<Rebound> rebounds{};  // of its first arc and those that begin in the air after it
};

class Flood {
 public:
  static constexpr std::int64_t unlimited = std::numeric_limits<std::int64_t>::max();

  explicit Flood(const ReachModel& model);

  // A body with many moves has very many arcs. So scouts go first, each with more of its moves than the last, and with
  // one arc for each span. They only propose paths, and rule nothing out. They keep near to their newest source until
  // they are told to look further.
  [[nodiscard]] int scouts() const { return static_cast<int>(stages_.size()) - 1; }
  // Forgets everything, in time proportional to what was visited. From then on it is that scout, or the real flood.
  void reset(std::optional<int> scout = {});
  // Returns false if the scout has been everywhere.
  bool look_further();
  void add_source(int node);
  // Targets are passed over unless they are sought, and once they are sources.
  void seek(int target_node);
  [[nodiscard]] bool seeks(int node) const { return is_sought(model_.graph().nodes()[node].target); }

  // Spreads until every path ends at a node that is not a source. Arcs over ground that it has already covered, and
  // fatal ones, seldom lead anywhere new: they are put off.
  void run(std::int64_t max_steps = unlimited);
  [[nodiscard]] bool is_under_way() const {
    return !is_exhausted() && (next_to_leave_ < to_leave_.size() || next_arc_ < arcs_.size() || !off_walls_.empty());
  }
  // It stops for good after this many more steps, and then rules nothing out.
  void allow(std::int64_t steps) { last_step_ = steps_ + steps; }
  void charge(std::int64_t steps) { steps_ += steps; }
  [[nodiscard]] bool is_exhausted() const { return steps_ >= last_step_; }
  // Follows the arcs that were put off. The flood is complete when this returns false.
  bool run_put_off(bool may_find_height_bounds);
  // Lets it spread on from the nodes where it stopped. A sketch is more optimistic from there on, and far quicker.
  void pass_stops(bool is_sketch);
  // Lets it spread from a node that it might get to by other means, which are given as `by`.
  void pass_from(int node, const Approach& by);
  // The same, for the footholds and the nodes of targets that a ride might take the body to.
  void pass_ride(std::span<const int> footholds, std::span<const int> targets, const Arrival& by);

  // In the order found. A later approach to the same foothold is a better one.
  [[nodiscard]] const std::vector<Approach>& approaches() const { return approaches_; }
  [[nodiscard]] Path path_of(const Approach& approach) const;
  [[nodiscard]] int span_of(const Approach& approach) const {
    if (approach.foothold >= 0) return grid_.footholds()[approach.foothold].span;
    return approach.arrival.arc >= 0 ? arcs_[approach.arrival.arc].span : grid_.footholds()[approach.arrival.from].span;
  }
  // It may end with steps over the fringe of the node's component.
  [[nodiscard]] bool is_jump_from_source(const Approach& approach) const;
  [[nodiscard]] bool has_reached(int foothold) const { return visits_[foothold].status != Status::Unseen; }
  // Counts the work done since it was made.
  [[nodiscard]] std::int64_t steps() const { return steps_; }

 private:
  enum class Status : std::uint8_t { Unseen, Stopped, Passed, Source };
  struct Visit {
    Arrival arrival;
    int source_node = -1;
    Status status = Status::Unseen;
  };

  void fit_grid();
  void resume(int parent, int span);
  void find_bounds_on_arcs();
  void spread(bool puts_off, std::int64_t max_steps);
  [[nodiscard]] double distance_flown(const JumpArc& arc) const {
    return distance_between(grid_.cell_of_foothold(arc.origin).square, grid_.cell_of_span(arc.span).square);
  }
  [[nodiscard]] bool is_fatal(const JumpArc& arc) const;
  [[nodiscard]] bool is_unpromising(const JumpArc& arc) const;
  [[nodiscard]] bool is_within_bounds(const JumpArc& arc) const;
  [[nodiscard]] std::vector<UnreachedTarget> unreached_targets() const;
  [[nodiscard]] bool is_sought(int target) const { return target >= 0 && sought_[target]; }
  [[nodiscard]] bool is_dominated(const JumpArc& arc) const;
  Visit& visit(int foothold);
  void arrive(int foothold, Arrival arrival);
  void leave(int foothold);
  [[nodiscard]] bool launches_from(int foothold) const;
  [[nodiscard]] bool outdoes_scouts(const JumpArc& arc) const;
  void fly(JumpArc arc);
  bool come_down(int index);
  void rebound(int index);
  [[nodiscard]] int next_arc();
  void touch_targets(int index);
  [[nodiscard]] bool may_fall_to_death(const JumpArc& arc, int span) const;
  [[nodiscard]] Arrival arrival_by(int index, double needed_height) const;
  [[nodiscard]] std::vector<bool> behind_stops() const;

  const ReachModel& model_;
  const SpaceGrid& grid_;
  std::vector<MoveType> moves_;
  struct Stage {
    JumpArcRules rules;
    bool has_rebounds;
  };
  std::deque<Stage> stages_;  // of the scouts, and then of the real flood
  const JumpArcRules* rules_ = nullptr;
  bool has_rebounds_ = false;
  bool is_scouting_ = false;
  bool has_hurts_;
  std::unordered_map<int, std::vector<Rebound>> rebounds_;  // by cell, where an arc has been
  LargeVector<Visit> visits_;                               // by foothold
  LargeVector<int> first_arc_;                              // by span
  LargeVector<int> seen_;                                   // footholds
  std::vector<int> stopped_;
  LargeVector<int> to_leave_;
  std::size_t next_to_leave_ = 0;
  LargeVector<JumpArc> arcs_;
  std::size_t next_arc_ = 0;
  // Arcs off walls come last, and the highest first: a chain of them gets to its top before the lower ones spread.
  std::priority_queue<std::pair<float, int>> off_walls_;
  std::vector<JumpArc> rebounding_;
  std::vector<std::pair<int, int>> put_off_;                   // an arc, and the span that it would enter
  double horizon_ = infinity;                                  // m that a scout may get from its take-off for now
  std::multimap<double, std::pair<int, int>> beyond_horizon_;  // likewise, by how far it would be
  std::vector<float> height_bounds_;                           // by span; empty until they are worth finding
  double height_bounds_end_ = 0;                               // they say nothing about a higher line
  std::optional<ConeBound> cones_;                             // likewise
  std::vector<bool> sought_;                                   // by target
  std::vector<Approach> approaches_;
  bool is_passing_ = false;
  bool is_sketching_ = false;
  std::int64_t steps_ = 0;
  std::int64_t last_step_ = unlimited;
};

}  // namespace levelproof
