// Finds the triangles of a list that overlap a box. Threads may share an index.
#pragma once

#include <vector>

#include "sim/collision/box_tree.h"
#include "sim/collision/triangle.h"

namespace levelproof {

class TriangleIndex {
 public:
  // The tree works in 32-bit floats, so it gets coordinates relative to `origin`.
  TriangleIndex(std::vector<Triangle> triangles, const Vec3& origin)
      : triangles_(std::move(triangles)),
        tree_(
            triangles_.size(), [&](std::uint32_t index) { return triangles_[index].bounds; }, origin) {}

  // Appends the triangles whose bounds overlap the box.
  void gather(const Box& box, std::vector<const Triangle*>& found) const {
    tree_.any_leaf_in(box, [&](const BoxTree::Leaf& leaf) {
      for (const std::uint32_t index : leaf.items) {
        if (triangles_[index].bounds.overlaps(box)) found.push_back(&triangles_[index]);
      }
      return false;
    });
  }
  [[nodiscard]] const std::vector<Triangle>& triangles() const { return triangles_; }

 private:
  std::vector<Triangle> triangles_;
  BoxTree tree_;
};

}  // namespace levelproof
