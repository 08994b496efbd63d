#include "scenarios/shared/tour.h"

#include <map>

#include "agents/reach/path_search.h"
#include "scenarios/shared/results.h"

namespace levelproof {
namespace {

constexpr double min_pitch_m = 3;
constexpr double usual_pitch_m = 7;
constexpr double stops_in_small_level = 30;
constexpr double max_stops = 2000;
constexpr double storey_m = 3;
// The tour skips components smaller than this, such as crates and ledges.
constexpr double min_component_m2 = 4;

// The tour's stops: in each square of a grid, the node that is nearest to its centre.
std::vector<int> stops_of(const MoveGraph& graph, const std::vector<int>& starts) {
  std::vector<int> components = graph.components_from(starts);
  const ComponentSet first(graph, starts);
  std::erase_if(components,
                [&](int component) { return graph.area_of(component) < min_component_m2 && !first.has(component); });
  double area = 0;
  for (const int component : components) area += graph.area_of(component);
  const double pitch = std::max(std::clamp(std::sqrt(area / stops_in_small_level), min_pitch_m, usual_pitch_m),
                                std::sqrt(area / max_stops));
  std::map<std::array<long, 3>, std::pair<double, int>> nearest;
  for (const int component : components) {
    graph.for_each_node_of(component, [&](int node) {
      const Vec3& feet = graph.nodes()[node].feet;
      const Vec3 at = feet / pitch;
      const std::pair candidate{horizontal_distance(at, {std::round(at.x), 0, std::round(at.z)}), node};
      auto& best =
          nearest.try_emplace({std::lround(at.x), std::lround(feet.y / storey_m), std::lround(at.z)}, candidate)
              .first->second;
      best = std::min(best, candidate);
    });
  }
  return mapped(nearest, [](const auto& entry) { return entry.second.second; });
}

// Paths from the start share their prefixes, so sorting them visits one branch after another.
std::vector<int> by_branch(const MoveGraph& graph, const std::vector<int>& starts, const std::vector<int>& stops) {
  PathSearch search(graph, starts);
  std::vector<std::vector<int>> paths;
  for (const int stop : stops) {
    std::vector<int>& path = paths.emplace_back();
    for (const Hop& hop : search.path_to(stop)) path.push_back(hop.node);
  }
  std::ranges::sort(paths);
  std::vector<int> sorted;
  for (const std::vector<int>& path : paths) {
    if (!path.empty()) sorted.push_back(path.back());
  }
  return sorted;
}

}  // namespace

Tour make_tour(Workspace& workspace) {
  const std::vector<int>& starts = reachable_ground(workspace).starts;
  Tour tour{workspace.unlocked_setup(), {}};
  ReachSolver& solver = workspace.solver(tour.setup);
  const MoveGraph& graph = solver.graph();
  CharacterController& controller = solver.model().controller();
  int last = -1;
  for (const int stop : by_branch(graph, starts, stops_of(graph, starts))) {
    const bool goes_on = last >= 0 && ComponentSet(graph, graph.components_from(std::array{last})).has(stop);
    const std::optional<Route> route = solver.travel(goes_on ? std::vector{last} : starts, stop);
    if (!route) continue;
    bool is_joined = goes_on;
    for (const Route::Leg& leg : route->legs) {
      const std::vector<BodyState> states = replay(controller, leg);
      if (!is_joined) tour.legs.emplace_back();
      tour.legs.back().insert(tour.legs.back().end(), states.begin() + (is_joined ? 1 : 0), states.end());
      is_joined = false;
    }
    last = stop;
  }
  return tour;
}

const Tour& tour_of(Workspace& workspace) {
  return workspace.tour().get([&] { return make_tour(workspace); });
}

}  // namespace levelproof
