// Finds the ranges of height, called slots, in which a capsule fits above one point of the XZ plane.
#pragma once

#include <span>
#include <vector>

#include "sim/collision/footing.h"
#include "sim/navigation/column.h"

namespace levelproof {

// The capsule fits with its feet anywhere from `low` to `high`.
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

  // From the bottom up. The list is valid until the next call.
  [[nodiscard]] const std::vector<Slot>& slots_at(const Vec3& point, std::span<const Triangle* const> triangles);
  // Whether the walls are seen at once to block all of these heights, which is much quicker than finding the slots.
  // Those that help are moved to the front, for the next point.
  [[nodiscard]] bool is_walled_off(const Vec3& point, Heights heights, std::span<const Triangle*> walls) const;

 private:
  void find_blocked(const Vec3& point, std::span<const Triangle* const> triangles);
  [[nodiscard]] bool is_wall_beside(const Triangle& triangle, const Vec3& point) const;

  Capsule capsule_;
  std::vector<std::pair<BlockedHeights, const Triangle*>> blocked_;
  std::vector<std::pair<double, const Triangle*>> aside_;  // with the square of their horizontal distance
  std::vector<Slot> slots_;
};

}  // namespace levelproof
