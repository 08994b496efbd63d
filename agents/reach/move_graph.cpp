#include "agents/reach/move_graph.h"
#include "core/large_vectors.h"

#include <cassert>
#include <unordered_set>

namespace levelproof {

void MoveGraph::expect_nodes(std::size_t more) {
  constexpr std::size_t usual_links = 4;
  reserve_ahead(nodes_, nodes_.size() + more);
  reserve_ahead(first_link_, nodes_.size() + more);
  reserve_ahead(links_, links_.size() + usual_links * more);
}

int MoveGraph::add_node(const Node& node) {
  nodes_.push_back(node);
  first_link_.push_back(-1);
  return components_.add();
}

void MoveGraph::add_link(int a, int b) {
  assert(nodes_[a].target < 0 && nodes_[b].target < 0);  // only poses are linked
  for (const auto& [from, to] : {std::pair{a, b}, {b, a}}) {
    links_.push_back({to, first_link_[from]});
    first_link_[from] = static_cast<int>(links_.size()) - 1;
  }
  components_.join(a, b);
}

void MoveGraph::add_move(Move move) {
  assert(move.from >= 0 && move.from < std::ssize(nodes_) && move.to >= 0 && move.to < std::ssize(nodes_));
  moves_.push_back(std::move(move));
}

void MoveGraph::set_foothold(int node, int foothold) {
  assert(nodes_[node].target < 0);
  nodes_[node].foothold = foothold;
  nodes_[node].area = 0;
}

void MoveGraph::cut(int from, const Hop& hop) {
  if (hop.move >= 0) {
    moves_[hop.move].is_cut = true;
    return;
  }
  for (const auto& [a, b] : {std::pair{from, hop.node}, {hop.node, from}}) {
    int* link = &first_link_[a];
    while (*link >= 0) {
      if (links_[*link].to == b) {
        *link = links_[*link].next;
      } else {
        link = &links_[*link].next;
      }
    }
  }
  components_ = DisjointSets(static_cast<int>(nodes_.size()));
  for (int node = 0; node < std::ssize(nodes_); ++node) {
    for (int link = first_link_[node]; link >= 0; link = links_[link].next) components_.join(node, links_[link].to);
  }
}

double MoveGraph::area_of(int component) const {
  double area = 0;
  for_each_node_of(component, [&](int node) { area += nodes_[node].area; });
  return area;
}

Box MoveGraph::bounds_of(int component) const {
  Box bounds;
  for_each_node_of(component, [&](int node) { bounds.add(nodes_[node].feet); });
  return bounds;
}

int MoveGraph::middle_of(int component) const {
  const double area = area_of(component);
  if (area == 0) return component;
  Vec3 centre;
  for_each_node_of(component, [&](int node) { centre += nodes_[node].feet * (nodes_[node].area / area); });
  int middle = -1;
  double least = infinity;
  for_each_node_of(component, [&](int node) {
    const double apart = distance(nodes_[node].feet, centre);
    if (nodes_[node].area > 0 && apart < least) {
      least = apart;
      middle = node;
    }
  });
  return middle;
}

std::vector<int> MoveGraph::follow(std::span<const int> nodes, bool forwards) const {
  std::vector<std::pair<int, int>> edges;
  for (const Move& move : moves_) {
    if (!move.is_cut)
      edges.emplace_back(component_of(forwards ? move.from : move.to), component_of(forwards ? move.to : move.from));
  }
  std::ranges::sort(edges);
  std::vector<int> found;
  std::unordered_set<int> seen;
  const auto visit = [&](int component) {
    if (seen.insert(component).second) found.push_back(component);
  };
  for (const int node : nodes) visit(component_of(node));
  for (std::size_t next = 0; next < found.size();) {
    const int component = found[next++];
    auto edge = std::ranges::lower_bound(edges, component, {}, &std::pair<int, int>::first);
    for (; edge != edges.end() && edge->first == component; ++edge) visit(edge->second);
  }
  return found;
}

}  // namespace levelproof
