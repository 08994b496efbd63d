// Classifies each component of the ground as reached, trapped, undecided or cut off, and adds the check's metrics.
#include "core/large_vector.h"
#include "scenarios/reach/stages.h"

namespace levelproof {
namespace {

constexpr double min_island_m2 = 1;
constexpr std::size_t max_islands_listed = 50;

struct ComponentGround {
  double area = 0;
  double front_area = 0;               // with the ground's front side up
  std::optional<GroundState> state{};  // empty for what a user would not count as ground
};

std::map<int, ComponentGround> components_of(const Reach& reach) {
  const MoveGraph& graph = reach.solver->graph();
  std::map<int, ComponentGround> components;
  for (int leader = 0; leader < std::ssize(graph.nodes()); ++leader) {
    if (graph.component_of(leader) != leader) continue;
    ComponentGround component;
    graph.for_each_node_of(leader, [&](int node) {
      component.area += graph.nodes()[node].area;
      if (graph.nodes()[node].faces_up) component.front_area += graph.nodes()[node].area;
    });
    if (component.area > 0) components.emplace(leader, component);
  }

  const ComponentSet reached(graph, graph.components_from(reach.starts));
  const ComponentSet trapped(graph, reach.trapped_components);
  const ComponentSet possible(graph, reach.possible_components);
  double reached_front_excess = 0;
  for (const auto& [leader, component] : components) {
    if (reached.has(leader)) reached_front_excess += 2 * component.front_area - component.area;
  }
  for (auto& [leader, component] : components) {
    // Ground that faces the other way from what the player walks on is the top of a ceiling.
    const bool is_floor = (2 * component.front_area >= component.area) == (reached_front_excess >= 0);
    if (reached.has(leader)) {
      component.state = trapped.has(leader) ? GroundState::Trapped : GroundState::Reached;
    } else if (is_floor && is_in_open_air(reach, leader)) {
      component.state =
          possible.has(leader) || !reach.is_search_complete ? GroundState::Undecided : GroundState::CutOff;
    }
  }
  return components;
}

// Lower is better: ground counts as reached if any team gets there, unless it traps one.
int rank_of(const std::optional<GroundState>& state) {
  constexpr std::array order{GroundState::Trapped, GroundState::Reached, GroundState::Undecided, GroundState::CutOff};
  return static_cast<int>(std::ranges::find(order, state) - order.begin());
}

using Grounds = std::vector<std::map<int, ComponentGround>>;  // by team

// Where teams play in different worlds, each piece of ground is described by the first that ranks it best.
bool is_described_by_another(std::span<const Reach> teams, const Grounds& grounds, std::size_t team, const Node& node,
                             GroundState state) {
  for (std::size_t other = 0; other < teams.size(); ++other) {
    const int under = other == team ? -1 : teams[other].solver->model().node_under(node.state());
    if (under < 0) continue;
    const auto found = grounds[other].find(teams[other].solver->graph().component_of(under));
    if (found != grounds[other].end() &&
        std::pair(rank_of(found->second.state), other) < std::pair(rank_of(state), team))
      return true;
  }
  return false;
}

void add_metrics(const Reach& reach, std::map<GroundState, double> areas) {
  std::map<std::string, double>& metrics = reach.output.metrics;
  metrics["reach.area_m2"] = areas[GroundState::Reached] + areas[GroundState::Trapped];
  metrics["reach.trapped_area_m2"] = areas[GroundState::Trapped];
  metrics["reach.undecided_area_m2"] = areas[GroundState::Undecided];
  metrics["reach.cut_off_area_m2"] = areas[GroundState::CutOff];
  metrics["reach.islands"] = static_cast<double>(reach.details.islands.size());
  double longest = 0;
  for (const TargetResult& target : reach.output.targets) longest = std::max(longest, reach.whole_length_of(target));
  metrics["reach.longest_route_m"] = longest;
}

}  // namespace

void describe_ground(std::span<const Reach> teams) {
  Grounds grounds;
  for (const Reach& team : teams) grounds.push_back(components_of(team));
  ReachDetails& details = teams.front().details;
  details.ground.reserve(teams.front().solver->graph().nodes().size());
  prefer_huge_pages(details.ground.data(), details.ground.capacity() * sizeof(GroundPatch));
  std::map<GroundState, double> areas;
  for (std::size_t team = 0; team < teams.size(); ++team) {
    const MoveGraph& graph = teams[team].solver->graph();
    for (const auto& entry : grounds[team]) {
      if (!entry.second.state) continue;
      const GroundState state = *entry.second.state;
      double area = 0;
      graph.for_each_node_of(entry.first, [&](int index) {
        const Node& node = graph.nodes()[index];
        if (node.area == 0 || is_described_by_another(teams, grounds, team, node, state)) return;
        details.ground.push_back({node.feet, std::sqrt(node.area), state});
        area += node.area;
      });
      areas[state] += area;
      if ((state == GroundState::CutOff || state == GroundState::Undecided) && area >= min_island_m2)
        details.islands.push_back({graph.nodes()[graph.middle_of(entry.first)].feet, area});
    }
  }
  add_metrics(teams.front(), areas);
  std::ranges::stable_sort(details.islands, std::greater(), &Island::area);
  details.islands.resize(std::min(details.islands.size(), max_islands_listed));
}

}  // namespace levelproof
