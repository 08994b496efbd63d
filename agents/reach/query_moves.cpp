// These parts of ReachQuery are for a body with a platformer's moves, and for limits that the flood does not know: the
// scouts, the search in the air, and the moves' own bounds.
#include "agents/reach/prover.h"
#include "agents/reach/query.h"

namespace levelproof {
namespace {

// Of those that fail. A question that is worth fewer refinements is worth no search.
constexpr int max_searches = 6;
constexpr int min_refinements_to_search = 20;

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

// A body with several moves has more ways over a gap than the leaps try. Returns whether it got anywhere new.
bool ReachQuery::search_gateways() {
  if (question_.max_refinements < min_refinements_to_search || flood_.scouts() == 0) return false;
  Refinement unused;
  std::vector<Focus> foci = gateways(unused);
  for (const auto& entry : frontier_) {
    if (is_wanted(entry.first) || graph_.area_of(entry.first) >= notable_area_m2)
      foci.push_back({entry.first, 0, false});
  }
  for (const Focus& focus : foci) {
    const auto found = frontier_.find(graph_.component_of(focus.node));
    if (found == frontier_.end() || is_known(focus.node) || searches_ >= max_searches) continue;
    const auto cost = [&](int index) { return flood_.approaches()[index].arrival.cost; };
    const Approach approach = flood_.approaches()[std::ranges::min(found->second, {}, cost)];
    const Path path = flood_.path_of(approach);
    if (approach.arrival.arcs == 0 ||
        !solver_.tried_.insert({graph_.component_of(path.start_node), -1, -1, graph_.component_of(approach.node)})
             .second)
      continue;
    ++searches_;
    if (prove_path(
            model_, path, approach.node, [&](int node) { return !is_known(node); }, Round::Search)) {
      --searches_;
      return true;
    }
  }
  return false;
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
