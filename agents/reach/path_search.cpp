#include "agents/reach/path_search.h"

namespace levelproof {
namespace {

// Added to a move through the air, so that a route leaves the ground only where that saves this much.
constexpr double air_penalty_m = 3;
// For each precarious node.
constexpr double precarious_penalty_m = 1;
constexpr double shunned_penalty_m = 1000;
// The weight of the distance that is left. A path over the nodes is about this much longer than a straight line.
constexpr double greed = 1.1;

}  // namespace

PathSearch::PathSearch(const MoveGraph& graph, std::span<const int> starts, std::vector<Box> shunned,
                       const Landmarks* landmarks)
    : graph_(graph), shunned_(std::move(shunned)), landmarks_(landmarks) {
  for (int move = 0; move < std::ssize(graph.moves()); ++move) {
    if (!graph.moves()[move].is_cut) moves_from_.emplace_back(graph.moves()[move].from, move);
  }
  std::ranges::sort(moves_from_);
  for (const int start : starts) offer(start, 0, {-1, -1});
}

PathSearch::Open PathSearch::open_entry(int node, double cost) const {
  double left = goal_ < 0 ? 0 : distance(graph_.nodes()[node].feet, graph_.nodes()[goal_].feet);
  if (goal_ >= 0 && landmarks_ != nullptr) left = std::max<double>(left, landmarks_->least_cost(node, goal_));
  return {static_cast<float>(cost + greed * left), node};
}

void PathSearch::aim_at(int goal) {
  goal_ = goal;
  std::erase_if(open_, [&](const Open& open) { return visit(open.node).is_done; });
  for (Open& open : open_) open = open_entry(open.node, visit(open.node).cost);
  std::make_heap(open_.begin(), open_.end());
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
  if (graph_.nodes()[node].is_precarious) cost += precarious_penalty_m;
  if (cost > seen.cost || (cost == seen.cost && from.move >= seen.from.move)) return;
  seen = {cost, from};
  open_.push_back(open_entry(node, cost));
  std::push_heap(open_.begin(), open_.end());
}

void PathSearch::leave(int node) {
  const LargeVector<Node>& nodes = graph_.nodes();
  const Visit here = visit(node);
  // Links run along the grid. Costing two of them by their chord keeps diagonal paths from seeming long.
  const bool has_chord = here.from.node >= 0 && here.from.move < 0 && !nodes[node].is_precarious &&
                         here.cost - visit(here.from.node).cost < shunned_penalty_m;
  const int chord_start = has_chord ? here.from.node : node;
  const double chord_cost = visit(chord_start).cost;
  graph_.for_each_link(node, [&](int next) {
    offer(next, chord_cost + distance(nodes[chord_start].feet, nodes[next].feet), {node, -1});
  });
  for (auto entry = std::ranges::lower_bound(moves_from_, std::pair{node, 0});
       entry != moves_from_.end() && entry->first == node; ++entry) {
    const Move& move = graph_.moves()[entry->second];
    offer(move.from == node ? move.to : move.from,
          here.cost + move.length + (move.kind == MoveKind::Walk ? 0 : air_penalty_m), {node, entry->second});
  }
}

void PathSearch::settle_next() {
  std::pop_heap(open_.begin(), open_.end());
  const int node = open_.back().node;
  open_.pop_back();
  if (std::exchange(visit(node).is_done, true)) return;
  ++work_;
  leave(node);
}

std::vector<float> PathSearch::two_way_costs(const MoveGraph& graph, int start) {
  PathSearch search(graph, std::array{start});
  for (const auto& entry : std::vector(search.moves_from_))
    search.moves_from_.emplace_back(graph.moves()[entry.second].to, entry.second);
  std::ranges::sort(search.moves_from_);
  while (!search.open_.empty()) search.settle_next();
  std::vector<float> costs(graph.nodes().size());
  for (int node = 0; node < std::ssize(costs); ++node) {
    if (search.visit(node).is_done) costs[node] = static_cast<float>(search.visit(node).cost);
  }
  return costs;
}

std::vector<Hop> PathSearch::path_to(int goal) {
  if (!visit(goal).is_done) aim_at(goal);
  while (!open_.empty() && !visit(goal).is_done) settle_next();
  std::vector<Hop> path;
  for (int node = visit(goal).is_done ? goal : -1; node >= 0; node = visit(node).from.node)
    path.push_back({node, visit(node).from.move});
  std::ranges::reverse(path);
  return path;
}

}  // namespace levelproof
