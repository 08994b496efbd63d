// Finds the first of the islands of ground that lie between the reached ground and a target.
#include <queue>

#include "agents/reach/nodes.h"
#include "scenarios/reach/stages.h"

namespace levelproof {
namespace {

constexpr double smallest_island_m2 = 0.1;
constexpr std::size_t max_samples = 1000;
constexpr std::size_t max_islands_joined = 300;
// A metre of height parts two islands as much as this many metres of distance.
constexpr double height_weight = 2;
// A run that ends on the very rim shows too little of the island to measure the obstacle before it.
constexpr double inland_m = 1;

struct Ground {
  ComponentSet components;
  std::vector<Vec3> samples{};  // with their heights weighted
  Box bounds{};
};

Ground ground_of(const MoveGraph& graph, const ComponentSet& components) {
  Ground ground{components};
  std::vector<Vec3> points;
  for (const int component : components.components()) {
    graph.for_each_node_of(component, [&](int index) {
      const Node& node = graph.nodes()[index];
      if (node.target < 0)
        ground.bounds.add(points.emplace_back(horizontal(node.feet) + up(height_weight * node.feet.y)));
    });
  }
  for (std::size_t i = 0; i < points.size(); i += points.size() / max_samples + 1) ground.samples.push_back(points[i]);
  return ground;
}

// The squared distance between the nearest two samples, and that of `to`.
std::pair<double, Vec3> nearest_between(const Ground& from, const Ground& to) {
  std::pair<double, Vec3> nearest{infinity, {}};
  for (const Vec3& point : to.samples) {
    if (from.bounds.gap_squared({point, point}) >= nearest.first) continue;
    for (const Vec3& other : from.samples) {
      if (const double gap = length_squared(point - other); gap < nearest.first) nearest = {gap, point};
    }
  }
  return nearest;
}

// Grows a minimum spanning tree from the first ground, and returns the ground at which it meets the last. The path
// through such a tree has the shortest longest hop.
std::size_t neighbour_of_last(const std::vector<Ground>& grounds) {
  // A hop is first queued with the distance between the bounds, and measured only when that comes up.
  using Link = std::tuple<double, bool, std::size_t, std::size_t>;  // its length, whether measured, from and to
  std::priority_queue<Link, std::vector<Link>, std::greater<>> links;
  std::vector<bool> is_joined(grounds.size());
  links.emplace(0, true, 0, 0);
  for (std::size_t joined = 0; !links.empty() && joined < max_islands_joined;) {
    const auto [gap, is_measured, from, to] = links.top();
    links.pop();
    if (is_joined[to]) continue;
    if (!is_measured) {
      links.emplace(nearest_between(grounds[from], grounds[to]).first, true, from, to);
      continue;
    }
    if (to + 1 == grounds.size()) return from;
    is_joined[to] = true;
    ++joined;
    for (std::size_t next = 0; next < grounds.size(); ++next) {
      if (!is_joined[next]) links.emplace(grounds[to].bounds.gap_squared(grounds[next].bounds), false, to, next);
    }
  }
  return 0;
}

}  // namespace

int first_island_before(const Reach& reach, const ComponentSet& reached, int island) {
  const MoveGraph& graph = reach.solver->graph();
  std::vector<int> others{island};
  for (int node = 0; node < std::ssize(graph.nodes()); ++node) {
    if (graph.component_of(node) == node && node != island && graph.nodes()[node].target < 0 && !reached.has(node) &&
        graph.area_of(node) >= smallest_island_m2 && is_in_open_air(reach, node))
      others.push_back(node);
  }
  // A closed room is no step on the way to open ground.
  const std::vector<bool> is_open = reach.solver->is_open_to(reached.components(), others);
  std::vector<Ground> grounds;
  for (std::size_t i = 0; i < others.size(); ++i) {
    if (is_open[i] || !is_open.front()) grounds.push_back(ground_of(graph, {graph, {others[i]}}));
  }
  grounds.push_back(ground_of(graph, reached));
  const Ground& first = grounds[neighbour_of_last(grounds)];
  const Vec3 sample = nearest_between(grounds.back(), first).second;
  const int shore = nearest_pose(graph, reached, horizontal(sample) + up(sample.y / height_weight));
  const Vec3& from = graph.nodes()[shore].feet;
  const Vec3& rim = graph.nodes()[nearest_pose(graph, first.components, from)].feet;
  return nearest_pose(graph, first.components, rim + normalized(horizontal(rim - from)) * inland_m);
}

}  // namespace levelproof
