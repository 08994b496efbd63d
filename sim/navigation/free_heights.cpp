#include "sim/navigation/free_heights.h"

namespace levelproof {
namespace {

// Whether they are parts of one level floor or ceiling.
bool is_flush_with(const Triangle& a, const Triangle& b) {
  return a.bounds.min.y == b.bounds.max.y && a.bounds.max.y == b.bounds.min.y && a.kills == b.kills;
}

}  // namespace

// A wall that is not square to the axes has wide bounds, but its plane soon rules it out.
bool SlotFinder::is_wall_beside(const Triangle& triangle, const Vec3& point) const {
  const double lean = std::abs(triangle.normal.y) * (triangle.bounds.max.y - triangle.bounds.min.y);
  return std::abs(dot(horizontal(triangle.normal), point - triangle.corners[0])) > capsule_.radius + lean;
}

bool SlotFinder::is_walled_off(const Vec3& point, Heights heights, std::span<const Triangle*> walls) const {
  const Box column = Box{point, point}.grown({capsule_.radius, infinity, capsule_.radius});
  std::size_t helpful = 0;
  for (const Triangle*& wall : walls) {
    const auto holds_an_end = [&](double low, double high) {
      return (low < heights.low && high > heights.low) || (low < heights.high && high > heights.high);
    };
    if (!wall->bounds.overlaps(column) || !holds_an_end(wall->bounds.min.y - capsule_.height, wall->bounds.max.y) ||
        is_wall_beside(*wall, point))
      continue;
    const BlockedHeights blocked = resting_heights(*wall, capsule_, point.x, point.z);
    if (!holds_an_end(blocked.low, blocked.high)) continue;
    std::swap(wall, walls[helpful++]);
    if (blocked.low >= heights.low) {
      heights.high = blocked.low;
    } else if (blocked.high <= heights.high) {
      heights.low = blocked.high;
    } else {
      return true;
    }
  }
  return false;
}

// The triangles over and under the point come first. On a fine mesh, they hide most of those beside them.
void SlotFinder::find_blocked(const Vec3& point, std::span<const Triangle* const> triangles) {
  const auto add = [&](const Triangle* triangle) {
    const BlockedHeights heights = resting_heights(*triangle, capsule_, point.x, point.z);
    if (heights.any()) blocked_.emplace_back(heights, triangle);
  };
  const Box axis = Box{point, point}.grown(up(infinity));
  const Box column = axis.grown({capsule_.radius, 0, capsule_.radius});
  blocked_.clear();
  aside_.clear();
  for (const Triangle* triangle : triangles) {
    if (!triangle->bounds.overlaps(column)) continue;
    const double apart = capsule_.is_box ? 0 : triangle->bounds.gap_squared(axis);
    if (apart >= square(capsule_.radius) || is_wall_beside(*triangle, point)) continue;
    if (double height = 0; !capsule_.is_box && (apart > 0 || !height_at(*triangle, point.x, point.z, height))) {
      aside_.emplace_back(apart, triangle);
    } else {
      add(triangle);
    }
  }
  const std::size_t in_line = blocked_.size();
  for (const auto& [apart, triangle] : aside_) {
    const auto is_flush = [&, &own = *triangle](const auto& other) { return is_flush_with(own, *other.second); };
    if (std::ranges::any_of(std::span(blocked_).first(in_line), is_flush)) continue;
    const double droop = capsule_.radius - std::sqrt(square(capsule_.radius) - apart) - 8 * contact_tolerance_m;
    const double low = triangle->bounds.min.y - capsule_.height + droop;
    const double high = triangle->bounds.max.y - droop;
    const auto hides = [&](const auto& other) { return other.first.low < low && other.first.high > high; };
    if (std::ranges::none_of(std::span(blocked_).first(in_line), hides)) add(triangle);
  }
}

const std::vector<Slot>& SlotFinder::slots_at(const Vec3& point, std::span<const Triangle* const> triangles) {
  find_blocked(point, triangles);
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

}  // namespace levelproof
