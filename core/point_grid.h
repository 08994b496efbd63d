#pragma once

#include <map>
#include <vector>

#include "level/geometry.h"

namespace levelproof {

// Numbered points, by squares of the plan.
class PointCells {
 public:
  explicit PointCells(double cell_size) : cell_size_(cell_size) {}

  void add(const Vec3& point, int number) { cells_[{cell_of(point.x), cell_of(point.z)}].push_back(number); }

  // Calls `visit(number)` for those within the range in plan, and some more.
  template <typename Visit>
  void for_each_near(const Vec3& point, double range, const Visit& visit) const {
    for (long x = cell_of(point.x - range); x <= cell_of(point.x + range); ++x) {
      const auto end = cells_.upper_bound({x, cell_of(point.z + range)});
      for (auto cell = cells_.lower_bound({x, cell_of(point.z - range)}); cell != end; ++cell) {
        for (const int number : cell->second) visit(number);
      }
    }
  }

 private:
  [[nodiscard]] long cell_of(double value) const { return std::lround(value / cell_size_); }

  double cell_size_;  // m
  std::map<std::pair<long, long>, std::vector<int>> cells_;
};

}  // namespace levelproof
