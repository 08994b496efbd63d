// Finds the cause for each unreachable objective. On a large level, it first narrows the search to small windows.
//
// A mild easing is tried first. Where that does not get the body there, several obstacles may stand in a row, so the
// search turns to the first island on the way. Only then is the way to the objective itself eased to extremes.
#include <numeric>

#include "scenarios/reach/stages.h"
#include "scenarios/shared/cause_search.h"
#include "scenarios/shared/results.h"
#include "sim/navigation/span_flood.h"

namespace levelproof {
namespace {

// A cause takes several more solvers. On a level with more cells than this, they cover only the surroundings of the
// ground that a target is on.
constexpr std::size_t max_cells_searched_whole = 20'000;
constexpr double surroundings_m = 6;
constexpr double start_spacing_m = 3;
constexpr std::size_t max_spans_flown = 20'000;
constexpr Vec3 ground_range_m{1, 2, 1};

struct Search {
  Box window;
  std::vector<int> goals;  // indices into those that are asked about
};

double horizontal_area(const Box& box) { return box.size().x * box.size().z; }

// The unreached component that is nearest to the target, or else the target itself.
int island_of(const Reach& reach, const ComponentSet& reached, int target) {
  const LargeVector<Node>& nodes = reach.solver->graph().nodes();
  if (nodes[target].target < 0) return reach.solver->graph().component_of(target);
  Vec3 position = nodes[target].feet;
  // The middle of a room can be nearer to its roof than to its floor.
  const Target& wanted = reach.solver->model().target(nodes[target].target);
  if (wanted.region) position.y = std::min(position.y, wanted.bounds().min.y + ground_range_m.y / 2);
  int nearest = target;
  reach.solver->model().for_each_node_in(Box{position, position}.grown(ground_range_m), [&](int node) {
    const bool is_nearer =
        nearest == target || distance(nodes[node].feet, position) < distance(nodes[nearest].feet, position);
    if (is_nearer && !reached.has(node)) nearest = node;
  });
  return reach.solver->graph().component_of(nearest);
}

// The unreached components on the two sides of a shut door are one island.
DisjointSets joined_by_doors(const Reach& reach, const ComponentSet& reached) {
  const MoveGraph& graph = reach.solver->graph();
  DisjointSets islands(static_cast<int>(graph.nodes().size()));
  for (const Mesh& mesh : reach.level().meshes) {
    if (mesh.door < 0 || reach.doors().is_open(mesh.door)) continue;
    Box doorstep = bounds_of(mesh.shape).grown(ground_range_m.x);
    doorstep.max.y = doorstep.min.y + 2 * ground_range_m.x;
    int first = -1;
    reach.solver->model().for_each_node_in(doorstep, [&](int node) {
      if (reached.has(node)) return;
      if (first < 0) first = graph.component_of(node);
      islands.join(first, graph.component_of(node));
    });
  }
  return islands;
}

// The reached ground that the body would come to first if it could fly from the island, since the nearest may lie
// behind a wall. If the island is enclosed, all of its space, whose border must hold the entrance. Empty if neither is
// near.
Box way_in_by_air(const ReachModel& model, const ComponentSet& reached, int island) {
  const SpaceGrid& grid = model.grid();
  const LargeVector<Node>& nodes = model.graph().nodes();
  if (nodes[island].target >= 0) return {};
  SpanFlood flood(grid, SpanFlood::Order::BreadthFirst);
  flood.open(grid.footholds()[nodes[island].foothold].span);
  Box space;
  while (const std::optional<int> span = flood.next()) {
    if (flood.visited() > max_spans_flown) return {};
    space.add(grid.cell_of_span(*span).square.centre);
    for (int foothold = grid.spans()[*span].first_foothold; foothold >= 0; foothold = grid.footholds()[foothold].next) {
      if (const int node = model.node_on(foothold); node >= 0 && reached.has(node))
        return {nodes[node].feet, nodes[node].feet};
    }
  }
  return space;
}

// One search for each island, in a window that also holds the reached ground nearest to it.
std::vector<Search> local_searches(const Reach& reach, const std::vector<int>& goals, const ComponentSet& reached) {
  const MoveGraph& graph = reach.solver->graph();
  const DisjointSets islands = joined_by_doors(reach, reached);
  std::map<int, Search> by_island;
  for (int i = 0; i < std::ssize(goals); ++i) {
    Search& search = by_island[islands.find(island_of(reach, reached, goals[i]))];
    search.goals.push_back(i);
    search.window.add(graph.nodes()[goals[i]].feet);
  }
  std::vector<Search> searches;
  for (auto& [island, search] : by_island) {
    islands.for_each_member(
        island, [&window = search.window, &graph](int component) { window.add(graph.bounds_of(component)); });
    search.window.add(graph.nodes()[nearest_pose(graph, reached, search.window.centre())].feet);
    if (const Box way_in = way_in_by_air(reach.solver->model(), reached, island); !way_in.empty())
      search.window.add(way_in);
    search.window = search.window.grown({surroundings_m, infinity, surroundings_m});
    searches.push_back(std::move(search));
  }
  return searches;
}

// Within a window the reached ground may fall into pieces, so the starts are spread over all of it.
std::vector<int> starts_in(const Reach& reach, int first, const ComponentSet& reached, const Box& window) {
  std::map<std::array<long, 3>, int> by_cube;
  reach.solver->model().for_each_node_in(window, [&](int node) {
    const Vec3 cube = reach.solver->graph().nodes()[node].feet / start_spacing_m;
    if (reached.has(node)) by_cube.try_emplace({std::lround(cube.x), std::lround(cube.y), std::lround(cube.z)}, node);
  });
  std::vector<int> starts{first};
  for (const auto& entry : by_cube) starts.push_back(entry.second);
  return starts;
}

std::vector<Diagnosis> diagnose(Reach& reach, const std::vector<int>& starts, const std::vector<int>& goals,
                                bool is_mild, bool keeps_doors = false) {
  if (goals.empty()) return {};
  const ComponentSet reached(reach.solver->graph(), reach.solver->graph().components_from(starts));
  const Box whole = reach.workspace.bounds();
  std::vector<Search> searches;
  if (reach.solver->base_cells() > max_cells_searched_whole) searches = local_searches(reach, goals, reached);
  double area = 0;
  for (const Search& search : searches) area += horizontal_area(search.window);
  const bool is_local = !searches.empty() && area < horizontal_area(whole);
  if (!is_local) {
    searches = {{whole, std::vector<int>(goals.size())}};
    std::iota(searches.front().goals.begin(), searches.front().goals.end(), 0);
  }

  std::vector<Diagnosis> diagnoses(goals.size());
  for (const Search& search : searches) {
    const std::vector<Diagnosis> found = find_causes(
        reach.workspace, {.solver = *reach.solver,
                          .starts = is_local ? starts_in(reach, starts.front(), reached, search.window) : starts,
                          .goals = mapped(search.goals, [&](int index) { return goals[index]; }),
                          .window = search.window,
                          .progress = reach.progress,
                          .is_mild = is_mild,
                          .keeps_doors = keeps_doors});
    for (std::size_t i = 0; i < found.size(); ++i) diagnoses[search.goals[i]] = found[i];
  }
  return diagnoses;
}

void adopt(const Diagnosis& diagnosis, Objective& objective) {
  objective.cause = diagnosis.cause;
  objective.beyond = diagnosis.beyond;
}

// Returns the objectives that have no obstacle yet, and whose own island has not been tried.
std::vector<Objective*> seek_at_first_islands(Reach& reach, const std::vector<int>& starts,
                                              const std::vector<Objective*>& failed) {
  const MoveGraph& graph = reach.solver->graph();
  const ComponentSet reached(graph, graph.components_from(starts));
  std::map<int, std::vector<Objective*>> by_island;
  for (Objective* objective : failed) by_island[island_of(reach, reached, objective->node)].push_back(objective);
  std::vector<Objective*> left;
  std::map<int, std::vector<std::pair<int, Objective*>>> by_shore;  // each with its own island
  for (const auto& [island, objectives] : by_island) {
    const int shore = graph.nodes()[island].target >= 0 ? -1 : first_island_before(reach, reached, island);
    for (Objective* objective : objectives) {
      if (shore < 0) left.push_back(objective);
      if (shore >= 0) by_shore[shore].emplace_back(island, objective);
    }
  }
  const std::vector<int> shores = mapped(by_shore, [](const auto& entry) { return entry.first; });
  const std::vector<Diagnosis> diagnoses = diagnose(reach, starts, shores, /*is_mild=*/false);
  for (std::size_t i = 0; i < shores.size(); ++i) {
    for (const auto& [island, objective] : by_shore[shores[i]]) {
      // That a wall parts the reached ground from some other closed room says nothing about the objective's.
      const bool is_own = graph.component_of(shores[i]) == island;
      if (diagnoses[i].is_found || is_own || diagnoses[i].cause.kind != CauseKind::Sealed)
        adopt(diagnoses[i], *objective);
      if (!diagnoses[i].is_found && !is_own) left.push_back(objective);
    }
  }
  return left;
}

}  // namespace

void add_causes(Reach& reach, const std::vector<int>& starts, const std::vector<Objective*>& failed) {
  const std::vector<Diagnosis> mild = diagnose(reach, starts, mapped(failed, &Objective::node), /*is_mild=*/true);
  std::vector<Objective*> left;
  for (std::size_t i = 0; i < failed.size(); ++i) {
    adopt(mild[i], *failed[i]);
    if (!mild[i].is_found) left.push_back(failed[i]);
  }
  if (left.empty()) return;
  left = seek_at_first_islands(reach, starts, left);
  const std::vector<Diagnosis> extreme = diagnose(reach, starts, mapped(left, &Objective::node), /*is_mild=*/false);
  for (std::size_t i = 0; i < left.size(); ++i) {
    if (extreme[i].is_found) adopt(extreme[i], *left[i]);
  }
}

bool find_way_round_locks(Reach& reach, Objective& objective) {
  const MoveGraph& graph = reach.solver->graph();
  if (ComponentSet(graph, graph.components_from(reach.starts)).has(objective.node)) return false;
  const Diagnosis diagnosis =
      diagnose(reach, reach.starts, {objective.node}, /*is_mild=*/true, /*keeps_doors=*/true).front();
  if (diagnosis.is_found) adopt(diagnosis, objective);
  return diagnosis.is_found;
}

Cause cause_of_lock(Reach& reach, const std::vector<int>& shut_starts, const Objective& objective) {
  Progression& progression = *reach.progression;
  for (const int start : progression.distinct_starts(shut_starts)) {
    if (auto cause = progression.cause_of_failing(progression.start_at(start), {objective.shut_node})) return *cause;
  }
  return {CauseKind::Locked, reach.result_of(objective).position, 0, 0, "no order of play opens the way there"};
}

}  // namespace levelproof
