// These parts of ReachQuery are for a body with a platformer's moves, and for limits that the flood does not know: the
// scouts, free play, and the moves' own bounds.
#include "agents/moves/strokes.h"
#include "agents/reach/prover.h"
#include "agents/reach/query.h"

namespace levelproof {
namespace {

// In all questions to one solver. A question that is worth fewer refinements is worth no play.
constexpr int max_failed_plays = 6;
constexpr int min_refinements_to_play = 20;
// From one component to another.
constexpr int max_rushes = 12;

constexpr double scouted_share_left = 0.03;

}  // namespace

// Returns the outcome if they settle the question. A route then takes the fewest moves that one found a way with.
std::optional<Outcome> ReachQuery::send_scouts() {
  for (scout_ = 0; *scout_ < flood_.scouts(); ++*scout_) {
    begin_whole_round();
    std::size_t known = 0;
    do {
      explore();
      if (is_settled()) return outcome();
      if (std::exchange(known, known_.size()) == known_.size()) continue;
      if (std::optional<Outcome> enough = outcome_if_little_is_left()) return enough;
    } while (flood_.look_further());
  }
  scout_.reset();
  return std::nullopt;
}

// A complete flood could then only tell which of a few scraps of ground are cut off.
std::optional<Outcome> ReachQuery::outcome_if_little_is_left() const {
  if (flood_.scouts() == 0 || is_settled() || !is_answered()) return std::nullopt;
  double reached = 0;
  for (const int component : graph_.components_from(question_.starts)) reached += graph_.area_of(component);
  double left = 0;
  Outcome generous = outcome_if_it_could_fly();
  for (const int component : generous.possible) left += graph_.area_of(component);
  return left <= scouted_share_left * reached ? std::optional(std::move(generous)) : std::nullopt;
}

// The approaches to the gateways and to other ground of some size, and then the whole ways to the wanted nodes.
std::vector<int> ReachQuery::approaches_to_play() const {
  Refinement unused;
  std::vector<int> components;
  std::ranges::transform(gateways(unused), std::back_inserter(components), &Focus::node);
  for (const auto& entry : frontier_) {
    if (is_wanted(entry.first) || (flood_.scouts() > 0 && graph_.area_of(entry.first) >= notable_area_m2))
      components.push_back(entry.first);
  }
  std::vector<int> approaches;
  const auto cost = [&](int index) { return flood_.approaches()[index].arrival.cost; };
  for (const int component : components) {
    const auto found = frontier_.find(graph_.component_of(component));
    if (found != frontier_.end()) approaches.push_back(std::ranges::min(found->second, {}, cost));
  }
  for (const int node : question_.wanted) {
    const auto first = first_approach_.find(graph_.component_of(node));
    if (first != first_approach_.end() && model_.world().is_restless()) approaches.push_back(first->second);
  }
  return approaches;
}

// Returns whether the body got anywhere new.
bool ReachQuery::play_at_gateways() {
  const bool has_ladders = has_medium(model_.body(), model_.world(), false);
  if (question_.max_refinements < min_refinements_to_play ||
      (flood_.scouts() == 0 && !model_.world().is_restless() && !has_ladders))
    return false;
  for (const int index : approaches_to_play()) {
    const Approach approach = flood_.approaches()[index];
    if (is_known(approach.node) || solver_.failed_plays_ >= max_failed_plays) continue;
    const Path path = flood_.path_of(approach);
    const bool is_timed =
        (model_.world().is_restless() && static_cast<std::size_t>(index) >= first_ridden_) || is_near_unrest(path);
    const auto is_afloat = [&](const Waypoint& point) {
      return point.foothold >= 0 && model_.grid().footholds()[point.foothold].is_afloat;
    };
    const bool has_many_ways = approach.arrival.arcs > 0 &&
                               (flood_.scouts() > 0 || (has_ladders && std::ranges::any_of(path.points, is_afloat)));
    if ((!is_timed && !has_many_ways) ||
        !solver_.tried_.insert({graph_.component_of(path.start_node), -1, -1, graph_.component_of(approach.node)})
             .second)
      continue;
    if (prove_by_free_play(model_, path, approach.node, [&](int node) { return !is_known(node); })) return true;
    ++solver_.failed_plays_;
  }
  return false;
}

// Whether the path leads through a hurt volume or the way of a mover.
bool ReachQuery::is_near_unrest(const Path& path) const {
  return model_.world().is_restless() && std::ranges::any_of(path.points, [&](const Waypoint& point) {
           return !model_.world().is_calm(model_.body(), point.feet_in(model_.grid()));
         });
}

// Such paths are dear to try, and a finer grid seldom makes a better one.
bool ReachQuery::may_rush(const Path& path, int goal) {
  return !is_near_unrest(path) ||
         ++solver_.rushes_[{graph_.component_of(path.start_node), graph_.component_of(goal)}] <= max_rushes;
}

// The nodes that the flood has come to, but that a limit of some move puts out of reach.
std::unordered_set<int> ReachQuery::ruled_out_by_moves() const {
  std::vector<int> nodes = question_.wanted;
  for (const auto& entry : first_approach_) nodes.push_back(entry.first);
  std::erase_if(nodes, [&](int node) { return is_known(node) || is_sealed(node); });
  std::vector<bool> is_possible(nodes.size(), true);
  const Confinement confinement{question_.starts, nodes, [&](int foothold) { return flood_.has_reached(foothold); },
                                solver_.rides()};
  for (const MoveType& move : moves_of(model_.body(), model_.world())) {
    if (move.rule_out != nullptr && !first_approach_.empty()) move.rule_out(model_, confinement, is_possible);
  }
  std::unordered_set<int> ruled_out;
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    if (!is_possible[i]) ruled_out.insert(nodes[i]);
  }
  return ruled_out;
}

}  // namespace levelproof
