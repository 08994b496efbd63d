#include "agents/reach/height_bound.h"

#include <queue>

namespace levelproof {

std::vector<float> find_lures(const SpaceGrid& grid, const std::vector<Prize>& prizes, double highest) {
  std::vector<float> lures(grid.spans().size(), static_cast<float>(infinity));
  std::priority_queue<std::pair<float, int>, std::vector<std::pair<float, int>>, std::greater<>> open;
  const auto offer = [&](int span, double height) {
    const auto lure = static_cast<float>(std::max(height, grid.spans()[span].low));
    if (lure >= lures[span] || lure > highest) return false;
    lures[span] = lure;
    return true;
  };
  const auto spread = [&](int span) {
    const double size = std::min(grid.cell_of_span(span).square.size, grid.base_size());
    grid.for_each_next_span(span, [&](int next) {
      // A straight line of length L crosses at most L * sqrt(2) / size sides, give or take its ends.
      const double run = std::min(size, grid.cell_of_span(next).square.size) / std::numbers::sqrt2;
      if (offer(next, lures[span] + lure_gradient * run)) open.emplace(lures[next], next);
    });
  };

  // Most prizes lie among others, and lower nothing. Spreading them once keeps them out of the queue.
  for (const Prize& prize : prizes) offer(prize.span, prize.height);
  for (const Prize& prize : prizes) {
    if (prize.height <= highest) spread(prize.span);
  }
  while (!open.empty()) {
    const auto [lure, span] = open.top();
    open.pop();
    if (lure == lures[span]) spread(span);
  }
  return lures;
}

}  // namespace levelproof
