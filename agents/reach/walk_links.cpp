// These parts of ReachModel give each stance a node, and link the nodes that the body walks between.
#include <unordered_map>

#include "agents/reach/model.h"
#include "core/parallel.h"

namespace levelproof {
namespace {

// The body cannot sink between two contacts that are this near to each other.
constexpr double bridged_gap_in_radii = 1.4;
// Near nodes have near indices, so a batch is a few tiles.
constexpr int nodes_per_batch = 8192;

using NodePairs = std::vector<std::pair<int, int>>;

bool walks_both_ways(CharacterController& controller, const Node& first, const Node& second) {
  return InputDriver(controller, first.state()).walk_to(second.feet) &&
         InputDriver(controller, second.state()).walk_to(first.feet);
}

// Keeps the pairs that the body walks between, and that join what neither the graph nor an earlier pair has.
void keep_walkable(NodePairs& pairs, const MoveGraph& graph, CharacterController& controller) {
  DisjointSets joined;
  std::unordered_map<int, int> set_of_component;
  const auto set_of = [&](int node) {
    const auto [entry, is_new] = set_of_component.try_emplace(graph.component_of(node));
    if (is_new) entry->second = joined.add();
    return joined.find(entry->second);
  };
  NodePairs kept;
  for (const auto& [a, b] : pairs) {
    if (graph.component_of(a) == graph.component_of(b)) continue;
    const std::array sets{set_of(a), set_of(b)};
    if (sets[0] == sets[1] || !walks_both_ways(controller, graph.nodes()[a], graph.nodes()[b])) continue;
    joined.join(sets[0], sets[1]);
    kept.emplace_back(a, b);
  }
  pairs = std::move(kept);
}

}  // namespace

// Plain walks are linked untested, and proven when a route uses them. The rest are walked at once, but only where that
// would join two components.
void ReachModel::link_stances(int first_foothold) {
  const int first_node = static_cast<int>(graph_.nodes().size());
  for (int foothold = first_foothold; foothold < std::ssize(grid_.footholds()); ++foothold) {
    if (grid_.footholds()[foothold].stance < 0) continue;
    const Stance& stance = grid_.stances()[grid_.footholds()[foothold].stance];
    const Square& area = grid_.cell_of_foothold(foothold).square;
    const bool hangs_over_drop =
        stance.gradient == 0 && horizontal_distance(stance.contact, area.centre) > height_tolerance_m &&
        grid_.spans()[grid_.footholds()[foothold].span].low < stance.contact.y - body().step - height_tolerance_m;
    node_on_[foothold] =
        graph_.add_node({area.centre + up(stance.feet), stance.contact.y, static_cast<float>(square(area.size)),
                         foothold, -1, stance.faces_up, true, hangs_over_drop || stance.is_by_hazard});
  }

  const int end_node = static_cast<int>(graph_.nodes().size());
  const int batches = (end_node - first_node + nodes_per_batch - 1) / nodes_per_batch;
  std::vector<NodePairs> doubtful(batches);
  const auto find_steps = [&](int batch) {
    NodePairs plain;
    const int first = first_node + batch * nodes_per_batch;
    for (int node = first; node < std::min(first + nodes_per_batch, end_node); ++node) {
      grid_.for_each_step(graph_.nodes()[node].foothold, [&](int next) {
        const int other = node_on_[next];
        if (other >= 0 && other < node)
          (is_plain_walk(node, other) ? plain : doubtful[batch]).emplace_back(other, node);
      });
    }
    return plain;
  };
  parallel_for_in_order(batches, grid_.threads(), find_steps, [&](const NodePairs& plain) {
    for (const auto& [a, b] : plain) graph_.add_link(a, b);
  });

  parallel_for(batches, grid_.threads(), [&](int batch) {
    world().stop_flag().poll();
    if (batches == 1) return keep_walkable(doubtful[batch], graph_, controller_);
    CharacterController own = controller_;
    keep_walkable(doubtful[batch], graph_, own);
  });
  for (const NodePairs& walked : doubtful) {
    for (const auto& [a, b] : walked) {
      if (graph_.component_of(a) != graph_.component_of(b)) graph_.add_link(a, b);
    }
  }
}

bool ReachModel::is_plain_walk(int a, int b) const {
  if (stance_of(a) == nullptr || stance_of(b) == nullptr) return false;
  const Stance& first = *stance_of(a);
  const Stance& second = *stance_of(b);
  const Vec3 offset = graph_.nodes()[b].feet - graph_.nodes()[a].feet;
  const int side = std::abs(offset.x) > std::abs(offset.z) ? (offset.x > 0 ? 1 : 0) : (offset.z > 0 ? 3 : 2);
  if (has_bit(first.tight_sides, side) || has_bit(second.tight_sides, side ^ 1)) return false;
  // Whatever is within the body's radius of an open square is one of its own floors.
  const auto carries = [&](int node, const Stance& other) {
    const Cell& cell = grid_.cell_of_foothold(graph_.nodes()[node].foothold);
    return cell.is_open && length_squared(clamp_to(cell.square, other.contact) - other.contact) < square(body().radius);
  };
  const auto is_open = [&](int node) { return grid_.cell_of_foothold(graph_.nodes()[node].foothold).is_open; };
  // A game's own controller must show that it takes steps, steep slopes and the rims of ledges.
  if (!controller_.is_built_in()) {
    const double gradient = is_open(a) && is_open(b) ? std::tan(radians(body().max_slope / 2)) : 0;
    const double rise = std::max(std::abs(offset.y), std::abs(first.contact.y - second.contact.y));
    if (rise > gradient * length(horizontal(offset)) + level_within_m) return false;
  }
  if ((is_open(a) && is_open(b)) || carries(a, second) || carries(b, first)) return true;
  const double run = horizontal_distance(graph_.nodes()[a].feet, graph_.nodes()[b].feet);
  const double climb = std::max(body().step, run * std::min(first.gradient, second.gradient));
  const double bridged =
      std::max(bridged_gap_in_radii * body().radius, first.is_firm && second.is_firm ? run + 0.01 : 0);
  return std::abs(first.contact.y - second.contact.y) <= climb + height_tolerance_m &&
         horizontal_distance(first.contact, second.contact) <= bridged;
}

void ReachModel::link_if_walkable(int a, int b) {
  if (graph_.component_of(a) != graph_.component_of(b) &&
      walks_both_ways(controller_, graph_.nodes()[a], graph_.nodes()[b]))
    graph_.add_link(a, b);
}

}  // namespace levelproof
