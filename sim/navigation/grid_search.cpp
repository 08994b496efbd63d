#include "sim/navigation/grid_search.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <queue>
#include <tuple>
#include <unordered_map>
#include <utility>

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

struct Visit {
  double length = std::numeric_limits<double>::infinity();
  Voxel before{};
  bool is_done = false;
};

}  // namespace

GridPath find_grid_path(const Voxel& start, const Voxel& goal, const std::function<bool(const Voxel&)>& is_free,
                        std::int64_t max_voxels) {
  GridPath path;
  if (!is_free(start) || !is_free(goal)) return path;
  std::unordered_map<std::uint64_t, Visit> visits{{key_of(start), {0, start}}};
  // Ties go to the entry that has come furthest. Rounding to float keeps equal lengths equal.
  using Entry = std::tuple<float, double, Voxel>;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> open;
  for (open.emplace(0, 0, start); !open.empty() && std::get<Voxel>(open.top()) != goal;) {
    const Voxel at = std::get<Voxel>(open.top());
    open.pop();
    if (std::exchange(visits[key_of(at)].is_done, true)) continue;
    if (++path.expanded > max_voxels) return path;
    const double so_far = visits[key_of(at)].length;
    for_each_step(at, is_free, [&](const Voxel& next, double step) {
      Visit& visit = visits[key_of(next)];
      if (visit.is_done || so_far + step >= visit.length) return;
      visit = {so_far + step, at};
      open.emplace(static_cast<float>(visit.length + open_length(next, goal)), -visit.length, next);
    });
  }
  if (open.empty()) return path;
  path.length = visits[key_of(goal)].length;
  for (path.voxels.push_back(goal); path.voxels.back() != start;)
    path.voxels.push_back(visits[key_of(path.voxels.back())].before);
  std::ranges::reverse(path.voxels);
  return path;
}

}  // namespace levelproof
