// Finds the items near a point, with a sparse uniform grid over the XZ plane.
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

  // Calls `visit(item)` for every item within the horizontal range, and for some that are just outside it.
  template <typename Visit>
  void for_each_near(const Vec3& point, double range, const Visit& visit) const {
    any_in_cells(point, range, [&](const Item& item) {
      visit(item);
      return false;
    });
  }

  // Whether a point within the horizontal range passes the test. The items of the grid must be the points themselves.
  template <typename Test>
  [[nodiscard]] bool any_near(const Vec3& point, double range, const Test& test) const {
    return any_in_cells(point, range, [&](const Vec3& other) {
      return length_squared(horizontal(other - point)) <= square(range) && test(other);
    });
  }

  // All such points.
  [[nodiscard]] std::vector<Vec3> near(const Vec3& point, double range) const {
    std::vector<Vec3> found;
    for_each_near(point, range, [&](const Vec3& other) {
      if (length_squared(horizontal(other - point)) <= square(range)) found.push_back(other);
    });
    return found;
  }

 private:
  template <typename Test>
  bool any_in_cells(const Vec3& point, double range, const Test& test) const {
    for (long x = cell_of(point.x - range); x <= cell_of(point.x + range); ++x) {
      const auto end = cells_.upper_bound({x, cell_of(point.z + range)});
      for (auto cell = cells_.lower_bound({x, cell_of(point.z - range)}); cell != end; ++cell) {
        if (std::any_of(cell->second.begin(), cell->second.end(), test)) return true;
      }
    }
    return false;
  }

  [[nodiscard]] long cell_of(double value) const { return std::lround(value / cell_size_); }

  double cell_size_;  // m
  std::map<std::pair<long, long>, std::vector<Item>> cells_;
};

}  // namespace levelproof
