// Caches the triangles around a moving body, and queries the world again only when the body leaves the cached box.
#pragma once

#include "sim/collision/world.h"

namespace levelproof {

class NearTriangles {
 public:
  NearTriangles(const World& world, WorldState state, const Vec3& margin)
      : world_(world), state_(std::move(state)), margin_(margin) {}

  // The triangles whose bounds overlap the box. The list is valid until the next call.
  [[nodiscard]] const std::vector<const Triangle*>& in(const Box& box) {
    if (!box_.contains(box)) {
      box_ = box.grown(margin_);
      around_.clear();
      world_.gather(box_, state_, around_);
    }
    found_.clear();
    for (const Triangle* triangle : around_) {
      if (triangle->bounds.overlaps(box)) found_.push_back(triangle);
    }
    return found_;
  }

 private:
  const World& world_;
  WorldState state_;
  Vec3 margin_;
  Box box_;
  std::vector<const Triangle*> around_;
  std::vector<const Triangle*> found_;
};

}  // namespace levelproof
