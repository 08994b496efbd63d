// The heights at which a capsule fits, above one point of the plan.
#pragma once

#include <span>
#include <vector>

#include "sim/footing.h"

namespace levelproof {

// From `low` to `high`, its feet are free.
struct Slot {
  double low = -infinity;
  double high = infinity;
  const Triangle* floor = nullptr;  // what it rests on at `low`
  BlockedHeights rest{};
};

// Holds scratch space, so each thread needs its own.
class SlotFinder {
 public:
  explicit SlotFinder(const Capsule& capsule) : capsule_(capsule) {}

  // From the bottom up. The list lasts until the next call.
  [[nodiscard]] const std::vector<Slot>& slots_at(const Vec3& point, std::span<const Triangle* const> triangles) {
    const Box column = Box{point, point}.grown({capsule_.radius, infinity, capsule_.radius});
    blocked_.clear();
    for (const Triangle* triangle : triangles) {
      if (!triangle->bounds.overlaps(column) || is_wall_beside(*triangle, point)) continue;
      const BlockedHeights heights = resting_heights(*triangle, capsule_, point.x, point.z);
      if (heights.any()) blocked_.emplace_back(heights, triangle);
    }
    std::ranges::sort(blocked_, {}, [](const auto& entry) { return entry.first.low; });
    slots_.assign(1, {});
    for (const auto& [heights, triangle] : blocked_) {
      if (heights.low > slots_.back().low) {
        slots_.back().high = heights.low;
        slots_.emplace_back();
      }
      Slot& top = slots_.back();
      // A ledge's rim belongs to its top and to its side, and the top is what holds.
      const bool is_tie = std::abs(heights.high - top.low) < contact_tolerance_m;
      if (is_tie ? std::abs(triangle->normal.y) > std::abs(top.floor->normal.y) : heights.high > top.low)
        top = {heights.high, infinity, triangle, heights};
    }
    return slots_;
  }

 private:
  // A wall that is not square to the axes has wide bounds, but its plane soon rules it out.
  [[nodiscard]] bool is_wall_beside(const Triangle& triangle, const Vec3& point) const {
    const double lean = std::abs(triangle.normal.y) * (triangle.bounds.max.y - triangle.bounds.min.y);
    return std::abs(dot(horizontal(triangle.normal), point - triangle.corners[0])) > capsule_.radius + lean;
  }

  Capsule capsule_;
  std::vector<std::pair<BlockedHeights, const Triangle*>> blocked_;
  std::vector<Slot> slots_;
};

}  // namespace levelproof
