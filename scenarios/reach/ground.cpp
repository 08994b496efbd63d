// Classifies each component of the ground as reached, trapped, undecided or cut off, and adds the check's metrics.
#include "core/large_vectors.h"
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

void add_metrics(const Reach& reach, const std::map<int, ComponentGround>& components) {
  std::map<std::string, double>& metrics = reach.output.metrics;
  const auto area_in = [&](GroundState state) {
    double area = 0;
    for (const auto& [leader, component] : components) area += component.state == state ? component.area : 0;
    return area;
  };
  metrics["reach.area_m2"] = area_in(GroundState::Reached) + area_in(GroundState::Trapped);
  metrics["reach.trapped_area_m2"] = area_in(GroundState::Trapped);
  metrics["reach.undecided_area_m2"] = area_in(GroundState::Undecided);
  metrics["reach.cut_off_area_m2"] = area_in(GroundState::CutOff);
  metrics["reach.islands"] = static_cast<double>(reach.details.islands.size());
  double longest = 0;
  for (const TargetResult& target : reach.output.targets) longest = std::max(longest, reach.whole_length_of(target));
  metrics["reach.longest_route_m"] = longest;
}

}  // namespace

void describe_ground(Reach& reach) {
  const MoveGraph& graph = reach.solver->graph();
  const std::map<int, ComponentGround> components = components_of(reach);
  ReachDetails& details = reach.details;
  reserve_ahead(details.ground, graph.nodes().size());
  for (const auto& entry : components) {
    const ComponentGround& component = entry.second;
    if (!component.state) continue;
    graph.for_each_node_of(entry.first, [&](int index) {
      const Node& node = graph.nodes()[index];
      if (node.area > 0) details.ground.push_back({node.feet, std::sqrt(node.area), *component.state});
    });
    const bool is_apart = component.state == GroundState::CutOff || component.state == GroundState::Undecided;
    if (is_apart && component.area >= min_island_m2)
      details.islands.push_back({graph.nodes()[graph.middle_of(entry.first)].feet, component.area});
  }
  add_metrics(reach, components);
  std::ranges::stable_sort(details.islands, std::greater(), &Island::area);
  details.islands.resize(std::min(details.islands.size(), max_islands_listed));
}

}  // namespace levelproof
