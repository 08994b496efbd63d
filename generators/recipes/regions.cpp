#include "generators/recipes/regions.h"

#include "core/disjoint_sets.h"
#include "generators/recipes/nearest_sources.h"

namespace levelproof::stages {

std::vector<std::vector<int>> open_regions_of(const Draft& draft) {
  std::vector<std::vector<int>> regions;
  std::vector<bool> is_seen(draft.cells());
  for (int first = 0; first < draft.cells(); ++first) {
    if (is_seen[first] || !draft.is_open(first)) continue;
    std::vector<int>& region = regions.emplace_back(1, first);
    is_seen[first] = true;
    for (std::size_t i = 0; i < region.size(); ++i) {
      for (const int next : draft.neighbours_of(region[i])) {
        if (is_seen[next] || !draft.is_open(next)) continue;
        is_seen[next] = true;
        region.push_back(next);
      }
    }
  }
  std::ranges::stable_sort(regions, std::greater(), [](const std::vector<int>& region) { return region.size(); });
  return regions;
}

// Kruskal's algorithm. A shortest crossing joins open cells whose Voronoi regions touch, so only those are tried.
std::vector<std::pair<int, int>> shortest_crossings(const Draft& draft) {
  const std::vector<std::vector<int>> regions = open_regions_of(draft);
  if (regions.size() < 2) return {};
  std::vector<int> region_of(draft.cells(), -1);
  for (int region = 0; region < std::ssize(regions); ++region) {
    for (const int cell : regions[region]) region_of[cell] = region;
  }
  const std::vector<int> nearest = nearest_sources(
      draft.cells(), [&](int cell) { return draft.is_open(cell); }, [&](int cell) { return draft.neighbours_of(cell); },
      [&](int cell, int source) { return distance(draft.centre_of(cell), draft.centre_of(source)); });
  std::vector<std::tuple<double, int, int>> candidates;
  for (int cell = 0; cell < draft.cells(); ++cell) {
    for (const int next : draft.neighbours_of(cell)) {
      const int from = nearest[cell];
      const int to = nearest[next];
      if (region_of[from] < region_of[to])
        candidates.emplace_back(distance(draft.centre_of(from), draft.centre_of(to)), from, to);
    }
  }
  std::ranges::sort(candidates);
  DisjointSets joined(static_cast<int>(regions.size()));
  std::vector<std::pair<int, int>> crossings;
  for (const auto& [length, from, to] : candidates) {
    if (joined.join(region_of[from], region_of[to])) crossings.emplace_back(from, to);
  }
  return crossings;
}

std::vector<int> spread_among(const Draft& draft, const std::vector<int>& cells, const std::vector<Vec3>& points,
                              int count) {
  std::vector<double> apart(cells.size(), infinity);
  const auto keep_from = [&](const Vec3& point) {
    for (std::size_t i = 0; i < cells.size(); ++i)
      apart[i] = std::min(apart[i], horizontal_distance(draft.centre_of(cells[i]), point));
  };
  std::ranges::for_each(points, keep_from);
  std::vector<int> chosen;
  while (std::ssize(chosen) < count && !cells.empty()) {
    const auto farthest = std::ranges::max_element(apart);
    if (*farthest < draft.cell_size / 2) break;
    chosen.push_back(cells[farthest - apart.begin()]);
    keep_from(draft.centre_of(chosen.back()));
  }
  return chosen;
}

}  // namespace levelproof::stages
