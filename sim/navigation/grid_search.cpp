#include "sim/navigation/grid_search.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <tuple>
#include <unordered_map>

#include "core/shortest_paths.h"

namespace levelproof {
namespace {

constexpr std::array step_lengths{0.0, 1.0, std::numbers::sqrt2, std::numbers::sqrt3};  // by the axes that change

// The length of the path if there are no obstacles.
double open_length(const Voxel& from, const Voxel& to) {
  Voxel apart{std::abs(from[0] - to[0]), std::abs(from[1] - to[1]), std::abs(from[2] - to[2])};
  std::ranges::sort(apart);
  return step_lengths[3] * apart[0] + step_lengths[2] * (apart[1] - apart[0]) + (apart[2] - apart[1]);
}

// Calls `visit(neighbour, length)`. A step is open if its end is free and each shorter step within its box is open.
template <typename Visit>
void for_each_step(const Voxel& from, const std::function<bool(const Voxel&)>& is_free, const Visit& visit) {
  constexpr int middle = 13;
  constexpr Voxel strides{1, 3, 9};
  std::array<bool, 27> is_open{};
  is_open[middle] = true;
  for (int axes = 1; axes <= 3; ++axes) {
    for (int index = 0; index < std::ssize(is_open); ++index) {
      const Voxel step{index % 3 - 1, index / 3 % 3 - 1, index / 9 - 1};
      if (std::abs(step[0]) + std::abs(step[1]) + std::abs(step[2]) != axes) continue;
      const auto is_open_without = [&](int axis) {
        return step[axis] == 0 || is_open[index - step[axis] * strides[axis]];
      };
      const Voxel to{from[0] + step[0], from[1] + step[1], from[2] + step[2]};
      is_open[index] = is_open_without(0) && is_open_without(1) && is_open_without(2) && is_free(to);
      if (is_open[index]) visit(to, step_lengths[axes]);
    }
  }
}

}  // namespace

GridPath find_grid_path(const Voxel& start, const Voxel& goal, const std::function<bool(const Voxel&)>& is_free,
                        std::int64_t max_voxels) {
  GridPath path;
  if (!is_free(start) || !is_free(goal)) return path;
  std::vector<Voxel> voxels;
  std::unordered_map<std::uint64_t, int> numbers;
  const auto number_of = [&](const Voxel& voxel) {
    const auto [entry, is_new] = numbers.try_emplace(key_of(voxel), static_cast<int>(voxels.size()));
    if (is_new) voxels.push_back(voxel);
    return entry->second;
  };
  // Ties go to the voxel that has come furthest. Rounding to float keeps equal lengths equal.
  ShortestPaths<double, int, std::tuple<float, double, Voxel>> paths;
  paths.offer(number_of(start), 0, -1, {});
  for (int at = paths.settle_next(); at >= 0; at = paths.settle_next()) {
    const Voxel here = voxels[at];
    const double so_far = paths.cost_of(at);
    if (here == goal) {
      for (const int voxel : paths.path_to(at)) path.voxels.push_back(voxels[voxel]);
      path.length = so_far;
      break;
    }
    if (++path.expanded > max_voxels) break;
    for_each_step(here, is_free, [&](const Voxel& next, double step) {
      const double length = so_far + step;
      const int number = number_of(next);
      if (paths.would_improve(number, length))
        paths.offer(number, length, at, {static_cast<float>(length + open_length(next, goal)), -length, next});
    });
  }
  return path;
}

}  // namespace levelproof
