// The solids round a moving body. It only saves work: no answer depends on what was asked before.
#pragma once

#include <optional>
#include <vector>

#include "sim/collision/world.h"

namespace levelproof {

// A triangle, and a plane that it lies behind. That is the one that touched it where it was last nearest to the body,
// so it mostly shows with two dot products that they are still apart.
struct NearSolid {
  const Triangle* triangle;
  Plane separator;

  // Whether a sphere that moves between the two centres stays before the screen.
  [[nodiscard]] bool is_clear_of(const Vec3& from, const Vec3& to, double radius) const {
    return std::min(separator.distance_to(from), separator.distance_to(to)) > radius;
  }
  // Turns the screen to face this way, which has unit length.
  void set_normal(const Vec3& normal) {
    const auto& [a, b, c] = triangle->corners;
    separator = {normal, std::max({dot(normal, a), dot(normal, b), dot(normal, c)})};
  }
};

class Surroundings {
 public:
  Surroundings(const World& world, WorldState state, const Capsule& capsule)
      : world_(world), state_(std::move(state)), capsule_(capsule) {}
  // What is kept points into itself, so a copy starts with nothing.
  Surroundings(const Surroundings& other) : Surroundings(other.world_, other.state_, other.capsule_) {}
  Surroundings& operator=(const Surroundings&) = delete;
  ~Surroundings() = default;

  // All whose bounds overlap the box, and some more, in the world's order. They hold until the next call.
  [[nodiscard]] const std::vector<NearSolid*>& near(const Box& box) {
    if (!close_box_.contains(box)) move_to(box);
    return close_;
  }
  [[nodiscard]] std::optional<SweepHit> first_hit(const Vec3& feet, const Vec3& motion);

  [[nodiscard]] const World& world() const { return world_; }
  [[nodiscard]] const WorldState& state() const { return state_; }

 private:
  void move_to(const Box& box);
  [[nodiscard]] std::optional<SweepHit> first_hit_of_capsule(const Vec3& feet, const Vec3& motion, const Box& box);

  const World& world_;
  WorldState state_;
  Capsule capsule_;
  std::vector<const Triangle*> gathered_;
  Box around_box_;
  std::vector<NearSolid> around_;
  Box close_box_;
  std::vector<NearSolid*> close_;
  // A walker that meets something mostly asks the same again.
  std::pair<Vec3, Vec3> last_sweep_{{infinity, 0, 0}, {}};
  std::optional<SweepHit> last_hit_;
};

}  // namespace levelproof
