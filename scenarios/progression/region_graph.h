// Where the player can go in a level whose doors change.
//
// One survey covers the level with every such door shut. What an open door or an ability adds is found by a probe: a
// survey of the world in that other setting, mostly of just the door's surroundings. Each run that a probe's body
// makes is kept as a crossing between two nodes of the main survey.
#pragma once

#include <functional>

#include "agents/progression/search.h"
#include "scenarios/progression/barriers.h"
#include "scenarios/runner/workspace.h"

namespace levelproof {

struct Crossing {
  Passage passage;  // between nodes
  Route route{};    // no legs for a move of the move graph, or for a passage that is not proven
  std::vector<int> abilities{};
};

// The atlas at one moment, on paper. Passage i of its quest is crossing i.
struct AreaMap {
  std::vector<Crossing> crossings;
  std::map<int, int> areas;  // by place
  std::vector<int> nodes;    // one of each area
  Quest quest;
};

class Atlas {
 public:
  explicit Atlas(Workspace& workspace);

  [[nodiscard]] Survey& survey() { return survey_; }
  [[nodiscard]] const Barriers& barriers() const { return barriers_; }
  // The node whose target is touched to do the deed; -1 for a trigger.
  [[nodiscard]] int node_of_deed(int deed) const { return deed_nodes_[deed]; }
  [[nodiscard]] bool is_complete() const { return is_complete_ && !has_unplayed_trip_; }

  // Finds all that any setting leads to from the starts, and which of the target nodes can be touched from where.
  void explore(const std::vector<int>& starts, const std::vector<int>& targets);
  // Whoever goes from node `from` to node `to` must have done the deed.
  void require(int from, int to, int deed) { forced_.push_back({from, to, deed}); }

  [[nodiscard]] AreaMap chart() const;
  // -1 if the atlas has no way there or from there.
  [[nodiscard]] int area_of(const AreaMap& chart, int node) const;

  // Surveys the whole level as the facts leave it, to see whether the body gets from node `start` to anything that
  // is not in the `known` areas. What it finds is added, and is Proven. For the rest, an answer is Impossible only if
  // that node, and every deed that would be new, are ruled out.
  [[nodiscard]] std::vector<Answer> look_beyond(const AreaMap& chart, int start, const Facts& facts, bool arms_triggers,
                                                const Flags& known, const std::vector<int>& wanted);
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

  void add_deed_targets(Survey& survey, std::vector<int>& nodes) const;
  [[nodiscard]] bool rests_on(int barrier, const Vec3& feet) const;
  void add_ventures();
  [[nodiscard]] Box window_of(const Venture& venture) const;
  [[nodiscard]] std::vector<int> stops_for(const std::vector<int>& opened, const Box& window, const Box& focus) const;
  void start_where_it_is_opened(const Venture& venture, std::vector<int>& sources) const;
  bool run_venture(Venture& venture);
  void run_ventures();
  void explore_from(int node);
  void examine(int place);
  void examine_possible(int place, const std::vector<int>& possible);
  void step_off_door(int door, Move& touch) const;
  void add_deed_crossings();
  void add_crossing(Crossing crossing);

  Workspace& workspace_;
  const Locks& locks_;
  Barriers barriers_;
  Survey survey_;
  std::vector<int> deed_nodes_;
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
[[nodiscard]] std::optional<int> come_to_rest(Ground& ground, Route::Leg& leg);

}  // namespace levelproof
