// A spatial index over the XZ plane, for finding what lies near a point.
#pragma once

#include <map>
#include <vector>

#include "level/geometry.h"

namespace levelproof {

template <typename Item>
class PointGrid {
 public:
  explicit PointGrid(double cell_size) : cell_size_(cell_size) {}

  void add(const Vec3& point, const Item& item) { cells_[{cell_of(point.x), cell_of(point.z)}].push_back(item); }

  // Calls `visit(item)` for those within the horizontal range, and some more.
  template <typename Visit>
  void for_each_near(const Vec3& point, double range, const Visit& visit) const {
    for (long x = cell_of(point.x - range); x <= cell_of(point.x + range); ++x) {
      const auto end = cells_.upper_bound({x, cell_of(point.z + range)});
      for (auto cell = cells_.lower_bound({x, cell_of(point.z - range)}); cell != end; ++cell) {
        for (const Item& item : cell->second) visit(item);
      }
    }
  }

  // Just those within the horizontal range, in a grid whose items are the points themselves.
  [[nodiscard]] std::vector<Vec3> near(const Vec3& point, double range) const {
    std::vector<Vec3> found;
    for_each_near(point, range, [&](const Vec3& other) {
      if (length_squared(horizontal(other - point)) <= square(range)) found.push_back(other);
    });
    return found;
  }

 private:
  [[nodiscard]] long cell_of(double value) const { return std::lround(value / cell_size_); }

  double cell_size_;  // m
  std::map<std::pair<long, long>, std::vector<Item>> cells_;
};

}  // namespace levelproof
