// A mover has no nodes, so the search for traps passes it over. This makes sure that the body gets off each one that it
// boards. The ground that it gets to is examined like any other.
#include <fmt/core.h>

#include "agents/moves/free_play.h"
#include "scenarios/reach/stages.h"

namespace levelproof {
namespace {

// What the proven moves from the reached ground show, by mover.
struct Rides {
  std::map<int, std::pair<Vec3, BodyState>> boarded;  // from where, and the state aboard
  std::set<int> left;                                 // for the ground or a goal
};

Rides rides_of(Reach& reach) {
  const MoveGraph& graph = reach.solver->graph();
  const ComponentSet reached(graph, graph.components_from(reach.starts));
  Rides rides;
  for (const Move& move : graph.moves()) {
    if (move.period == 0 || move.is_cut || !reached.has(move.from)) continue;
    const auto ends_there = [&](const Objective& objective) { return objective.is_goal && objective.node == move.to; };
    const bool leaves = graph.nodes()[move.to].target < 0 || std::ranges::any_of(reach.objectives, ends_there);
    const Node& start = graph.nodes()[move.from];
    for (const BodyState& state : replay(reach.controller(), Route::Leg{start.state(), move.inputs})) {
      if (state.carrier < 0 || !state.is_standing()) continue;
      rides.boarded.try_emplace(state.carrier, start.feet, state);
      if (leaves) rides.left.insert(state.carrier);
    }
  }
  return rides;
}

}  // namespace

std::size_t doubt_stranding(Reach& reach, bool may_die) {
  const ReachModel& model = reach.solver->model();
  if (model.world().movers().empty()) return 0;
  const Rides rides = rides_of(reach);
  std::size_t deadly = 0;
  for (const auto& [mover, boarding] : rides.boarded) {
    if (rides.left.contains(mover)) continue;
    bool can_die = false;
    const auto is_off = [&](const BodyState& state) {
      can_die = can_die || !state.is_alive();
      return model.node_under(state) >= 0;
    };
    if (play_freely(reach.controller(), boarding.second, {.aim = boarding.first, .may_end = is_off})) continue;
    if (can_die && may_die) {
      ++deadly;
      continue;
    }
    const std::string& name = model.world().movers()[mover].name();
    reach.output.doubts.push_back({"trap", name, boarding.second.feet,
                                   fmt::format("{} can get onto {} at {}, and found no way off it", player_body, name,
                                               reach.at(boarding.second.feet)),
                                   DoubtKind::Unproven});
  }
  return deadly;
}

}  // namespace levelproof
