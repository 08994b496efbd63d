#include "agents/reach/path_search.h"

namespace levelproof {
namespace {

// Added to a move through the air, so that a route leaves the ground only where that saves this much.
constexpr double air_penalty_m = 3;
constexpr double shunned_penalty_m = 1000;

}  // namespace

PathSearch::PathSearch(const MoveGraph& graph, std::span<const int> starts, std::optional<Vec3> aim,
                       std::vector<Box> shunned)
    : graph_(graph), aim_(aim), shunned_(std::move(shunned)) {
  for (int move = 0; move < std::ssize(graph.moves()); ++move) {
    if (!graph.moves()[move].is_cut) moves_from_.emplace(graph.moves()[move].from, move);
  }
  for (const int start : starts) offer(start, 0, {-1, -1});
}

PathSearch::Visit& PathSearch::visit(int node) {
  const std::size_t page = node / std::tuple_size_v<Page>;
  if (page >= pages_.size()) pages_.resize(page + 1);
  if (!pages_[page]) pages_[page] = std::make_unique<Page>();
  return (*pages_[page])[node % std::tuple_size_v<Page>];
}

void PathSearch::offer(int node, double cost, const Hop& from) {
  Visit& seen = visit(node);
  if (seen.is_done) return;
  const Vec3& feet = graph_.nodes()[node].feet;
  if (std::ranges::any_of(shunned_, [&](const Box& box) { return box.contains(feet); })) cost += shunned_penalty_m;
  if (cost > seen.cost || (cost == seen.cost && from.move >= seen.from.move)) return;
  seen = {cost, from};
  open_.emplace(cost + (aim_ ? distance(feet, *aim_) : 0), node);
}

void PathSearch::leave(int node) {
  const std::vector<Node>& nodes = graph_.nodes();
  const Visit here = visit(node);
  // Links run along the grid. Costing two of them by their chord keeps diagonal paths from seeming long.
  const bool has_chord =
      here.from.node >= 0 && here.from.move < 0 && here.cost - visit(here.from.node).cost < shunned_penalty_m;
  const int chord_start = has_chord ? here.from.node : node;
  const double chord_cost = visit(chord_start).cost;
  graph_.for_each_link(node, [&](int next) {
    offer(next, chord_cost + distance(nodes[chord_start].feet, nodes[next].feet), {node, -1});
  });
  for (auto [entry, last] = moves_from_.equal_range(node); entry != last; ++entry) {
    const Move& move = graph_.moves()[entry->second];
    offer(move.to, here.cost + move.length + (move.kind == MoveKind::Walk ? 0 : air_penalty_m), {node, entry->second});
  }
}

std::vector<Hop> PathSearch::path_to(int goal) {
  while (!open_.empty() && !visit(goal).is_done) {
    const int node = open_.top().second;
    open_.pop();
    if (!std::exchange(visit(node).is_done, true)) leave(node);
  }
  std::vector<Hop> path;
  for (int node = visit(goal).is_done ? goal : -1; node >= 0; node = visit(node).from.node)
    path.push_back({node, visit(node).from.move});
  std::ranges::reverse(path);
  return path;
}

}  // namespace levelproof
