// Finds the cause for each unreachable objective. On a large level, it first narrows the search to small windows.
#include "scenarios/reach/stages.h"
#include "scenarios/shared/cause_search.h"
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
  std::vector<Objective*> objectives;
};

double horizontal_area(const Box& box) { return box.size().x * box.size().z; }

// The unreached component that is nearest to the target, or else the target itself.
int island_of(const Reach& reach, const ComponentSet& reached, int target) {
  const std::vector<Node>& nodes = reach.solver->graph().nodes();
  Vec3 position = nodes[target].feet;
  // The middle of a room can be nearer to its roof than to its floor.
  if (nodes[target].target >= 0) {
    const Target& wanted = reach.solver->model().target(nodes[target].target);
    if (wanted.region) position.y = std::min(position.y, wanted.bounds().min.y + ground_range_m.y / 2);
  }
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
  const std::vector<Node>& nodes = model.graph().nodes();
  if (nodes[island].target >= 0) return {};
  SpanFlood flood(grid);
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
std::vector<Search> local_searches(const Reach& reach, const std::vector<Objective*>& failed,
                                   const ComponentSet& reached) {
  const MoveGraph& graph = reach.solver->graph();
  const DisjointSets islands = joined_by_doors(reach, reached);
  std::map<int, Search> by_island;
  for (Objective* objective : failed) {
    Search& search = by_island[islands.find(island_of(reach, reached, objective->node))];
    search.objectives.push_back(objective);
    search.window.add(graph.nodes()[objective->node].feet);
  }
  std::vector<Search> searches;
  for (auto& [island, search] : by_island) {
    islands.for_each_member(
        island, [&window = search.window, &graph](int component) { window.add(graph.bounds_of(component)); });
    search.window.add(nearest_ground(graph, reached, search.window.centre()));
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

}  // namespace

void add_causes(Reach& reach, const std::vector<int>& starts, const std::vector<Objective*>& failed) {
  if (failed.empty()) return;
  const ComponentSet reached(reach.solver->graph(), reach.solver->graph().components_from(starts));
  const Box whole = reach.workspace.bounds();
  std::vector<Search> searches;
  if (reach.solver->base_cells() > max_cells_searched_whole) searches = local_searches(reach, failed, reached);
  double area = 0;
  for (const Search& search : searches) area += horizontal_area(search.window);
  const bool is_local = !searches.empty() && area < horizontal_area(whole);
  if (!is_local) searches = {{whole, failed}};

  for (const Search& search : searches) {
    Blockage blockage{*reach.solver,
                      is_local ? starts_in(reach, starts.front(), reached, search.window) : starts,
                      {},
                      search.window,
                      reach.progress};
    for (const Objective* objective : search.objectives) blockage.goals.push_back(objective->node);
    const std::vector<Cause> causes = find_causes(reach.workspace, blockage);
    for (std::size_t i = 0; i < causes.size(); ++i) search.objectives[i]->cause = causes[i];
  }
}

Cause cause_of_lock(Reach& reach, const std::vector<int>& shut_starts, const Objective& objective) {
  Progression& progression = *reach.progression;
  for (const int start : progression.distinct_starts(shut_starts)) {
    if (auto cause = progression.cause_of_failing(progression.start_at(start), {objective.shut_node})) return *cause;
  }
  return {CauseKind::Locked, reach.result_of(objective).position, 0, 0, "no order of play opens the way there"};
}

}  // namespace levelproof
