#include "agents/reach/ways_home.h"

#include <unordered_set>

namespace levelproof {
namespace {

constexpr double neighbourhood_m = 4;
constexpr std::int64_t steps_per_round = 5000;
constexpr int refinements_per_place = 3;

}  // namespace

std::vector<int> with_no_way_home(ReachSolver& solver, const std::vector<int>& components,
                                  const std::vector<int>& homes, SafeEnding ending) {
  ReachModel& model = solver.model();
  const MoveGraph& graph = model.graph();
  std::unordered_set<int> safe;
  for (const int component : graph.components_to(homes)) safe.insert(component);
  for (const int component : with_evident_way(model, components, homes, ending)) safe.insert(component);
  const auto is_cleared = [&](int node) {
    return graph.nodes()[node].target >= 0 || safe.contains(graph.component_of(node));
  };

  // The lowest come first, so that the first way down from the others usually settles them.
  std::vector<int> suspects = ComponentSet(graph, components).components();
  std::erase_if(suspects, is_cleared);
  std::ranges::stable_sort(suspects, {}, [&](int component) { return graph.nodes()[component].feet.y; });
  std::set<int> targets;
  for (const int home : homes) {
    if (graph.nodes()[home].target >= 0) targets.insert(home);
  }
  const std::int64_t last_step = solver.steps() + solver.step_budget();
  for (const int suspect : suspects) {
    if (is_cleared(suspect) || solver.steps() > last_step) continue;
    std::set<int> near = targets;
    const Box around = graph.bounds_of(graph.component_of(suspect)).grown({neighbourhood_m, infinity, neighbourhood_m});
    model.for_each_node_in(around, [&](int node) {
      if (is_cleared(node)) near.insert(graph.component_of(node));
    });
    if (ending == SafeEnding::AtEndsOrInDeath) near.insert(model.death_node());
    const Question question{
        {suspect}, {near.begin(), near.end()}, Question::Extent::AnyWanted, refinements_per_place, steps_per_round};
    if (solver.ask(question).any() == Answer::Proven) near.insert(suspect);
    // A finer grid can join components, which then go by another name.
    for (const int node : near) safe.insert(graph.component_of(node));
  }
  std::erase_if(suspects, is_cleared);
  return suspects;
}

}  // namespace levelproof
