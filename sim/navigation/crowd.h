// Wraps DetourCrowd's local avoidance. It only suggests velocities; the bodies' own controllers move them.
#pragma once

#include <optional>

#include "sim/navigation/navmesh.h"

class dtCrowd;

namespace levelproof {

class Crowd {
 public:
  struct Member {
    Vec3 feet{};
    Vec3 velocity{};  // m/s
    Vec3 wish{};      // m/s
    bool takes_part = false;
  };

  // The navmesh must outlive the crowd. Several crowds may share it.
  Crowd(const Navmesh& navmesh, const Body& body, int size);
  ~Crowd();

  // For each member, the collision-free velocity nearest to its wish; nothing for a member that is off the navmesh.
  [[nodiscard]] std::vector<std::optional<Vec3>> velocities(const std::vector<Member>& members, double seconds);

 private:
  int enter(const Vec3& feet);

  Vec3 origin_;
  Body body_;
  std::unique_ptr<dtCrowd> crowd_;
  std::vector<int> agents_;  // by member, or -1
};

}  // namespace levelproof
