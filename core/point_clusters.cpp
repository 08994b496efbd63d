#include "core/point_clusters.h"

#include <map>

#include "core/disjoint_sets.h"

namespace levelproof {

std::vector<std::vector<int>> cluster_points(const std::vector<Vec3>& points, double spacing) {
  std::map<std::array<long, 3>, int> first_in_cube;
  DisjointSets chains(static_cast<int>(points.size()));
  for (int i = 0; i < std::ssize(points); ++i) {
    const Vec3 at = points[i] / spacing;
    chains.join(first_in_cube.try_emplace({std::lround(at.x), std::lround(at.y), std::lround(at.z)}, i).first->second,
                i);
  }
  for (const auto& [cube, first] : first_in_cube) {
    for (long offset = 0; offset < 27; ++offset) {
      const auto other =
          first_in_cube.find({cube[0] + offset % 3 - 1, cube[1] + offset / 3 % 3 - 1, cube[2] + offset / 9 - 1});
      if (other != first_in_cube.end()) chains.join(first, other->second);
    }
  }
  std::vector<std::vector<int>> groups;
  std::map<int, std::size_t> group_of;
  for (int i = 0; i < std::ssize(points); ++i) {
    const auto [entry, is_new] = group_of.try_emplace(chains.find(i), groups.size());
    if (is_new) groups.emplace_back();
    groups[entry->second].push_back(i);
  }
  return groups;
}

}  // namespace levelproof
