#include "agents/reach/refinement.h"

namespace levelproof {

void Refinement::add(const ReachModel& model, const Path& path, double finest) {
  start_nodes.push_back(path.start_node);
  const SpaceGrid& grid = model.grid();
  const auto pick = [&](int cell) {
    if (grid.cells()[cell].square.size >= 2 * finest * (1 - 1e-9)) cells.push_back(cell);
  };
  const auto component_at = [&](std::size_t i) {
    const int foothold = i < path.points.size() ? path.points[i].foothold : -1;
    return foothold >= 0 && model.node_on(foothold) >= 0 ? model.graph().component_of(model.node_on(foothold)) : -1;
  };
  for (std::size_t i = 0; i < path.points.size(); ++i) {
    const Waypoint& point = path.points[i];
    const Span& span = grid.spans()[point.span];
    const Cell& cell = grid.cells()[span.cell];
    const bool is_last = i + 1 == path.points.size();
    if (point.foothold < 0) {
      const bool is_clear =
          point.height >= span.clear_low - height_tolerance_m && point.height <= span.clear_high + height_tolerance_m;
      // A ceiling is seen to end the rise only in the next cell, which is far too late after a large one.
      const bool hides_bend = !is_last && path.points[i + 1].is_bent && cell.square.size > grid.base_size();
      if (!is_clear || point.is_bent || hides_bend || (is_last && span.low > -infinity)) pick(span.cell);
      continue;
    }
    const bool is_within_component = component_at(i) >= 0 && (i == 0 || component_at(i - 1) == component_at(i)) &&
                                     component_at(i + 1) == component_at(i);
    const bool is_open_water = grid.footholds()[point.foothold].is_afloat && i + 2 < path.points.size() &&
                               span.clear_high - span.clear_low > span.high - span.low - model.body().step;
    if (is_within_component || is_open_water || cell.is_plain) continue;
    pick(span.cell);
    // Otherwise the next most optimistic take-off is the coarse cell beside this one.
    if (is_last || path.points[i + 1].foothold >= 0) continue;
    grid.for_each_neighbour(span.cell, [&](int next) {
      if (!grid.cells()[next].is_plain && grid.cells()[next].square.size >= cell.square.size) pick(next);
    });
  }
}

void Refinement::tidy() {
  for (std::vector<int>* list : {&cells, &start_nodes}) {
    std::ranges::sort(*list);
    list->erase(std::unique(list->begin(), list->end()), list->end());
  }
}

}  // namespace levelproof
