// Finds the triangles that overlap a box, with Bullet's bounding volume hierarchy. Threads may share an index.
#pragma once

#include <memory>
#include <vector>

#include "sim/collision/triangle.h"

namespace levelproof {

class TriangleIndex {
 public:
  // Bullet works in 32-bit floats, so it gets coordinates relative to `origin`.
  TriangleIndex(std::vector<Triangle> triangles, const Vec3& origin);
  ~TriangleIndex();

  // Appends the triangles whose bounds overlap the box.
  void gather(const Box& box, std::vector<const Triangle*>& found) const;
  [[nodiscard]] const std::vector<Triangle>& triangles() const { return triangles_; }

 private:
  struct Bullet;
  std::vector<Triangle> triangles_;
  Vec3 origin_;
  Box bounds_;
  std::unique_ptr<Bullet> bullet_;
};

}  // namespace levelproof
