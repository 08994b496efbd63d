#include "agents/reach/height_bound.h"

#include <queue>

namespace levelproof {

std::vector<float> find_height_bounds(const SpaceGrid& grid, const std::vector<UnreachedTarget>& unreached_targets,
                                      double highest) {
  std::vector<float> height_bounds(grid.spans().size(), static_cast<float>(infinity));
  std::priority_queue<std::pair<float, int>, std::vector<std::pair<float, int>>, std::greater<>> open;
  const auto offer = [&](int span, double height) {
    const auto height_bound = static_cast<float>(std::max(height, grid.spans()[span].low));
    if (height_bound >= height_bounds[span] || height_bound > highest) return false;
    height_bounds[span] = height_bound;
    return true;
  };
  const auto spread = [&](int span) {
    const double size = std::min(grid.cell_of_span(span).square.size, grid.base_size());
    grid.for_each_next_span(span, [&](int next) {
      // A straight line of length L crosses at most L * sqrt(2) / size sides, give or take its ends.
      const double run = std::min(size, grid.cell_of_span(next).square.size) / std::numbers::sqrt2;
      if (offer(next, height_bounds[span] + height_bound_gradient * run)) open.emplace(height_bounds[next], next);
    });
  };

  // Most unreached targets lie among others, and lower nothing. Spreading them once keeps them out of the queue.
  for (const UnreachedTarget& unreached : unreached_targets) offer(unreached.span, unreached.height);
  for (const UnreachedTarget& unreached : unreached_targets) {
    if (unreached.height <= highest) spread(unreached.span);
  }
  while (!open.empty()) {
    const auto [height_bound, span] = open.top();
    open.pop();
    if (height_bound == height_bounds[span]) spread(span);
  }
  return height_bounds;
}

}  // namespace levelproof
