// A bounding volume hierarchy over numbered items, built in linear time along a Morton curve. Threads may share it.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "level/geometry.h"

namespace levelproof {

// A box in 32 bits, relative to the origin of a tree.
struct SmallBox {
  std::array<float, 3> min;
  std::array<float, 3> max;

  [[nodiscard]] bool overlaps(const SmallBox& other) const {
    return min[0] <= other.max[0] && max[0] >= other.min[0] && min[2] <= other.max[2] && max[2] >= other.min[2] &&
           min[1] <= other.max[1] && max[1] >= other.min[1];
  }
  [[nodiscard]] float gap_squared(const SmallBox& other) const {
    float sum = 0;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const float gap = std::max(0.0F, std::max(min[axis] - other.max[axis], other.min[axis] - max[axis]));
      sum += gap * gap;
    }
    return sum;
  }
};

class BoxTree {
 public:
  static constexpr std::size_t leaf_size = 8;

  struct Leaf {
    std::size_t index;  // below leaf_count()
    std::span<const std::uint32_t> items;
  };

  BoxTree() = default;
  BoxTree(std::size_t count, const std::function<Box(std::uint32_t item)>& box_of, const Vec3& origin);

  [[nodiscard]] std::size_t leaf_count() const { return leaf_starts_.size() - 1; }

  // Calls `test` on each leaf that overlaps the box, until it returns true. The order never changes.
  template <typename Test>
  bool any_leaf_in(const Box& box, const Test& test) const {
    const SmallBox small = in_floats(box);
    return any_leaf([&](const SmallBox& node) { return node.overlaps(small); }, test);
  }

  // The same, for each leaf within `range` of the box. `test` may shrink the box.
  template <typename Test>
  bool any_leaf_near(const Box& box, double range, const Test& test) const {
    SmallBox small = in_floats(box);
    const SmallBox grown = in_floats(box.grown(range));
    const auto most = static_cast<float>(square(range + rounding_margin_m));
    return any_leaf([&](const SmallBox& node) { return node.overlaps(grown) && node.gap_squared(small) <= most; },
                    [&](const Leaf& leaf) {
                      const bool has_passed = test(leaf);
                      small = in_floats(box);
                      return has_passed;
                    });
  }

  // The same, for each leaf that the segment might pass through.
  template <typename Test>
  bool any_leaf_along(const Vec3& from, const Vec3& to, const Test& test) const {
    const Vec3 start = from - origin_;
    const Vec3 along = to - from;
    Box whole{from, from};
    whole.add(to);
    const SmallBox small = in_floats(whole);
    return any_leaf([&](const SmallBox& node) { return node.overlaps(small) && is_on_line(node, start, along); }, test);
  }

 private:
  // Covers the rounding of a box 2 km from the origin.
  static constexpr double rounding_margin_m = 1e-3;

  // In preorder: the first child of a node comes right after it.
  struct Node {
    SmallBox box;
    std::uint32_t after;  // the next node that is not under it
    std::uint32_t leaf;   // if `after` is the very next node
  };
  class Builder;

  template <typename Enters, typename Test>
  bool any_leaf(const Enters& enters, const Test& test) const {
    for (std::size_t at = 0; at < nodes_.size();) {
      const Node& node = nodes_[at++];
      if (!enters(node.box)) {
        at = node.after;
      } else if (node.after == at) {
        const std::uint32_t* const first = items_.data();
        if (test(Leaf{node.leaf, {first + leaf_starts_[node.leaf], first + leaf_starts_[node.leaf + 1]}})) return true;
      }
    }
    return false;
  }

  // Rounding keeps order, so boxes that overlap still do.
  [[nodiscard]] SmallBox in_floats(const Box& box) const {
    return {to_floats(box.min - origin_), to_floats(box.max - origin_)};
  }
  [[nodiscard]] static bool is_on_line(const SmallBox& box, const Vec3& start, const Vec3& along);

  Vec3 origin_;
  std::vector<Node> nodes_;
  std::vector<std::uint32_t> items_;
  std::vector<std::uint32_t> leaf_starts_{0};  // in `items_`, and the end of the last
};

}  // namespace levelproof
