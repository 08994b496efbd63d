#include "agents/reach/move_graph.h"

#include <cassert>
#include <unordered_set>
#include <utility>

namespace levelproof {

int MoveGraph::add_node(const Node& node) {
  nodes_.push_back(node);
  first_link_.push_back(-1);
  areas_.push_back(node.area);
  return components_.add();
}

void MoveGraph::add_link(int a, int b) {
  assert(nodes_[a].target < 0 && nodes_[b].target < 0);  // only poses are linked
  for (const auto& [from, to] : {std::pair{a, b}, {b, a}}) {
    links_.push_back({to, first_link_[from]});
    first_link_[from] = static_cast<int>(links_.size()) - 1;
  }
  join(a, b);
}

void MoveGraph::join(int a, int b) {
  const int first = component_of(a);
  const int second = component_of(b);
  if (!components_.join(first, second)) return;
  const int kept = component_of(a);
  const int gone = kept == first ? second : first;
  areas_[kept] += areas_[gone];
  if (moves_at_.empty()) return;
  if (const auto entry = moves_at_.extract(gone)) {
    for (std::size_t end = 0; end < 2; ++end)
      std::ranges::copy(entry.mapped()[end], std::back_inserter(moves_at_[kept][end]));
  }
}

void MoveGraph::list_move(int move) {
  moves_at_[component_of(moves_[move].from)].front().push_back(move);
  moves_at_[component_of(moves_[move].to)].back().push_back(move);
}

void MoveGraph::add_move(Move move) {
  assert(move.from >= 0 && move.from < std::ssize(nodes_) && move.to >= 0 && move.to < std::ssize(nodes_));
  moves_.push_back(std::move(move));
  list_move(static_cast<int>(moves_.size()) - 1);
}

void MoveGraph::set_foothold(int node, int foothold) {
  assert(nodes_[node].target < 0);
  nodes_[node].foothold = foothold;
  nodes_[node].is_centred = false;
  areas_[component_of(node)] -= std::exchange(nodes_[node].area, 0.0F);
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
  if (is_linked_nearby(from, hop.node)) return;
  components_ = DisjointSets(static_cast<int>(nodes_.size()));
  moves_at_.clear();
  std::ranges::transform(nodes_, areas_.begin(), &Node::area);
  for (int node = 0; node < std::ssize(nodes_); ++node) for_each_link(node, [&](int next) { join(node, next); });
  for (int move = 0; move < std::ssize(moves_); ++move) list_move(move);
}

// There is usually a short way round a link, which spares finding all components again.
bool MoveGraph::is_linked_nearby(int from, int to) const {
  constexpr std::size_t max_nodes_seen = 2000;
  std::vector<int> found{from};
  std::unordered_set<int> seen{from};
  for (std::size_t next = 0; next < std::min(found.size(), max_nodes_seen) && !seen.contains(to); ++next) {
    for_each_link(found[next], [&](int node) {
      if (seen.insert(node).second) found.push_back(node);
    });
  }
  return seen.contains(to);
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
  std::vector<int> found;
  std::unordered_set<int> seen;
  const auto visit = [&](int component) {
    if (seen.insert(component).second) found.push_back(component);
  };
  for (const int node : nodes) visit(component_of(node));
  for (std::size_t next = 0; next < found.size();) {
    const auto entry = moves_at_.find(found[next++]);
    if (entry == moves_at_.end()) continue;
    for (const int move : entry->second[forwards ? 0 : 1]) {
      if (!moves_[move].is_cut) visit(component_of(forwards ? moves_[move].to : moves_[move].from));
    }
  }
  return found;
}

}  // namespace levelproof
