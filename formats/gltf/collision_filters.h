// Decides whether a glTF's collision filters let a shape collide with the player. OMI_physics_body and
// KHR_physics_rigid_bodies define filters alike, but neither says which systems the player is in.
#pragma once

#include <tiny_gltf.h>

#include <optional>
#include <set>
#include <string>
#include <vector>

namespace levelproof {

// The default is that of a shape without a filter, which collides with everything.
struct CollisionFilter {
  std::set<std::string> systems{};
  std::set<std::string> only{};  // if not empty, it collides with these systems alone
  std::set<std::string> except{};

  friend bool operator==(const CollisionFilter&, const CollisionFilter&) = default;
  friend bool operator<(const CollisionFilter& a, const CollisionFilter& b) {
    return std::tie(a.systems, a.only, a.except) < std::tie(b.systems, b.only, b.except);
  }
};

[[nodiscard]] CollisionFilter read_collision_filter(const tinygltf::Value& filter);

// The distinct filters of a file, by what uses them.
struct FilterUses {
  std::set<CollisionFilter> all{};
  std::set<CollisionFilter> static_colliders{};
  std::set<CollisionFilter> moving_bodies{};  // any of which may be the player
  std::optional<CollisionFilter> player{};    // of a moving body that is named as the player's
};

class PlayerFilter {
 public:
  explicit PlayerFilter(FilterUses uses);

  // Gives nothing if the file leaves it open.
  [[nodiscard]] std::optional<bool> collides_with(const CollisionFilter& filter) const;

 private:
  FilterUses uses_;
};

}  // namespace levelproof
