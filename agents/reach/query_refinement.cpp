// These parts of ReachQuery choose the doubtful ways that are worth a finer grid, and refine it along them.
#include <utility>

#include "agents/reach/query.h"

namespace levelproof {
namespace {

constexpr std::size_t max_paths_refined_per_component = 1500;
constexpr double casual_refinement = 8;
// A local round floods from this far around the start of each doubtful path.
constexpr double local_range_in_radii = 3;

}  // namespace

// Narrow ways on foot into ground of some size.
std::vector<ReachQuery::Focus> ReachQuery::casual_foci() const {
  std::vector<Focus> foci;
  for (const auto& entry : frontier_) {
    if (!is_known(entry.first) && graph_.area_of(entry.first) >= notable_area_m2 &&
        !passed_over_.contains(entry.first)) {
      foci.push_back({entry.first, model_.grid().base_size() / casual_refinement, true});
    }
  }
  return foci;
}

// The first unproven component on the way to each wanted node. The rest of each way is refined along with it.
std::vector<ReachQuery::Focus> ReachQuery::gateways(Refinement& refinement) const {
  std::set<int> components;
  for (const int node : question_.wanted) {
    const auto first = first_approach_.find(graph_.component_of(node));
    if (first == first_approach_.end() || static_cast<std::size_t>(first->second) >= first_ridden_) continue;
    const Approach& approach = flood_.approaches()[first->second];
    const Path path = flood_.path_of(approach);
    refinement.add(model_, path, SpaceGrid::finest_size_m);
    const auto gateway = std::ranges::find_if(path.points, [&](const Waypoint& point) {
      return point.foothold >= 0 && model_.node_on(point.foothold) >= 0 && !is_known(model_.node_on(point.foothold));
    });
    components.insert(
        graph_.component_of(gateway == path.points.end() ? approach.node : model_.node_on(gateway->foothold)));
  }
  std::vector<Focus> foci;
  foci.reserve(components.size());
  for (const int component : components) foci.push_back({component, SpaceGrid::finest_size_m, false});
  return foci;
}

// Refines until the entrances are travelled, gone, or as fine as they get. Returns false if it changed nothing.
bool ReachQuery::refine_locally(const std::vector<Focus>& foci, Refinement refinement) {
  const int first_refinement = refinements_;
  foci_ = foci;
  const bool needs_long_arcs = !std::ranges::all_of(foci, &Focus::on_foot_only);
  while (has_budget()) {
    // Every way in is refined at once, or each round would rule out just one.
    for (const Focus& focus : foci) add_entrances(focus, refinement);
    refinement.tidy();
    if (refinement.cells.empty()) break;
    model_.refine(refinement.cells);
    ++refinements_;

    const double range = local_range_in_radii * model_.body().radius;
    std::vector<Box> areas;
    for (const int node : std::exchange(refinement, {}).start_nodes) {
      const Box spot{graph_.nodes()[node].feet, graph_.nodes()[node].feet};
      const auto covers = [&](const Box& area) { return area.contains(spot.grown(range / 2)); };
      if (std::ranges::none_of(areas, covers)) areas.push_back(spot.grown(range));
    }
    begin_local_round(areas);
    explore();
    const auto is_lost = [&](const Focus& focus) {
      return !is_known(focus.node) && !frontier_.contains(graph_.component_of(focus.node));
    };
    if (needs_long_arcs && std::ranges::all_of(foci, is_lost)) explore_fully(true);
    if (is_settled()) break;
  }
  return refinements_ > first_refinement;
}

void ReachQuery::add_entrances(const Focus& focus, Refinement& refinement) const {
  const auto found = frontier_.find(graph_.component_of(focus.node));
  if (found == frontier_.end() || is_known(focus.node)) return;
  const std::vector<int>& approaches = found->second;
  const std::size_t stride = focus.on_foot_only ? 1 : approaches.size() / max_paths_refined_per_component + 1;
  for (std::size_t i = 0; i < approaches.size(); i += stride) {
    const Approach& approach = flood_.approaches()[approaches[i]];
    if (!focus.on_foot_only || approach.arrival.arcs == 0)
      refinement.add(model_, flood_.path_of(approach), focus.finest);
  }
}

}  // namespace levelproof
