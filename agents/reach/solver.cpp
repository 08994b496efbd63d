#include "agents/reach/solver.h"

#include "agents/reach/open_air.h"
#include "agents/reach/path_search.h"
#include "agents/reach/prover.h"
#include "agents/reach/query.h"
#include "core/lists.h"
#include "core/point_clusters.h"

namespace levelproof {
namespace {

constexpr int tries_per_fall = 4;

// Marks the bottomless spans that hang together with the first and reach up to `floor`, rather than lie under it.
void mark_shaft(const SpaceGrid& grid, int first, double floor, std::vector<int>& shaft_of) {
  shaft_of[first] = first;
  for (std::vector<int> open{first}; !open.empty();) {
    const int span = open.back();
    open.pop_back();
    grid.for_each_next_span(span, [&](int next) {
      if (shaft_of[next] >= 0 || grid.spans()[next].low > -infinity || grid.spans()[next].high < floor) return;
      shaft_of[next] = first;
      open.push_back(next);
    });
  }
}

}  // namespace

ReachSolver::ReachSolver(const World& world, const WorldState& state, const Body& body, const Box& window, int threads,
                         const ReachModel* like)
    : model_(world, state, body, window, threads, like), flood_(model_), base_cells_(model_.grid().cells().size()) {
  for (const MoveType& move : moves_of(body, world)) {
    if (move.add_rides != nullptr) move.add_rides(model_, rides_);
    if (move.make_search != nullptr) search_ = move.make_search(*this);
  }
}

// Our own controller is held to the bounds by the tests.
bool ReachSolver::do_bounds_hold(std::span<const int> starts) {
  return model_.controller().is_built_in() || audit_.do_bounds_hold(model_, starts);
}

Outcome ReachSolver::ask(const Question& question) {
  Outcome outcome = search_ ? search_->ask(question) : ReachQuery(*this, question).run();
  const bool rules_out = outcome.is_complete || has(outcome.answers, Answer::Impossible);
  if (rules_out && !do_bounds_hold(question.starts)) {
    std::ranges::replace(outcome.answers, Answer::Impossible, Answer::Undecided);
    outcome.is_complete = false;
  }
  return outcome;
}

std::vector<bool> ReachSolver::is_open_to(const std::vector<int>& starts, const std::vector<int>& nodes) const {
  return levelproof::is_open_to(model_, rides_, starts, nodes);
}

// Most links were never walked. One that fails now is cut, and the path is sought again.
std::optional<Route> ReachSolver::travel(const std::vector<int>& starts, int goal) {
  for (int repair = 0; repair < max_repairs; ++repair) {
    std::vector<Hop> path = find_path(graph(), starts, goal);
    if (path.empty() && ask({starts, {goal}}).any() == Answer::Proven) path = find_path(graph(), starts, goal);
    if (path.empty()) break;
    FollowedPath followed = follow_path(model_, model_.controller(), graph().nodes()[path.front().node].state(), path);
    if (followed.route || followed.failed_hop == 0) return std::move(followed.route);
    model_.graph().cut(path[followed.failed_hop - 1].node, path[followed.failed_hop]);
  }
  return std::nullopt;
}

std::vector<ReachSolver::Fall> ReachSolver::find_falls(const std::vector<int>& starts, double spacing, int most) {
  flood_.reset();
  flood_.allow(step_budget());
  for (const int component : graph().components_from(starts))
    graph().for_each_node_of(component, [&](int node) { flood_.add_source(node); });
  const int void_node = model_.node_of_target(model_.void_target());
  flood_.seek(void_node);
  flood_.run();
  std::vector<Approach> approaches;
  std::ranges::copy_if(flood_.approaches(), std::back_inserter(approaches),
                       [&](const Approach& a) { return a.node == void_node; });
  std::ranges::stable_sort(approaches, {}, [](const Approach& approach) { return approach.arrival.cost; });
  std::vector<Vec3> brinks;
  brinks.reserve(approaches.size());
  for (const Approach& approach : approaches)
    brinks.push_back(model_.grid().cell_of_span(flood_.span_of(approach)).square.centre);

  // Brinks that are near each other are one hole only if no floor parts them.
  const SpaceGrid& grid = model_.grid();
  std::vector<int> shaft_of(grid.spans().size(), -1);
  std::vector<std::vector<int>> holes;
  for (const std::vector<int>& cluster : cluster_points(brinks, spacing)) {
    std::map<int, std::size_t> by_shaft;
    for (const int index : cluster) {
      const int span = flood_.span_of(approaches[index]);
      if (shaft_of[span] < 0) {
        const double floor = graph().nodes()[flood_.path_of(approaches[index]).start_node].feet.y - model_.body().step;
        if (grid.spans()[span].high < floor) continue;
        mark_shaft(grid, span, floor, shaft_of);
      }
      const auto [entry, is_new] = by_shaft.try_emplace(shaft_of[span], holes.size());
      if (is_new) holes.emplace_back();
      holes[entry->second].push_back(index);
    }
    if (by_shaft.empty()) holes.push_back(cluster);
  }

  std::vector<Fall> falls;
  for (const std::vector<int>& hole : holes) {
    Box bounds;
    for (const int index : hole) bounds.add(brinks[index]);
    for (std::size_t i = 0; i < hole.size() && std::ssize(falls) < most; i += hole.size() / tries_per_fall + 1) {
      if (!prove_path(model_, flood_.path_of(approaches[hole[i]]), void_node, [](int) { return false; })) continue;
      falls.push_back({static_cast<int>(graph().moves().size()) - 1, bounds.centre()});
      break;
    }
  }
  return falls;
}

}  // namespace levelproof
