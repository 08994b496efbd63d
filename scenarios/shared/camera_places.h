// Where the camera can get to: round the head of the player, wherever that can stand.
#pragma once

#include "scenarios/shared/workspace.h"
#include "sim/navigation/sphere_probe.h"

namespace levelproof {

// It keeps the triangles that it was last near, so each thread needs its own.
class CameraPlaces {
 public:
  explicit CameraPlaces(Workspace& workspace);

  [[nodiscard]] double area() const { return area_; }
  // The player's head over its ground, about `pitch` apart.
  [[nodiscard]] std::vector<Vec3> heads(double pitch) const;
  // Where the camera ends if it is moved from the head towards the point, as far as solids and its range allow.
  [[nodiscard]] Vec3 towards(const Vec3& head, const Vec3& point);
  // At its usual height over the head.
  [[nodiscard]] Vec3 eye_at(const Vec3& head) { return towards(head, head + up(usual_rise_)); }

 private:
  const std::vector<GroundPatch>& patches_;
  double head_height_;  // m
  double area_ = 0;     // m^2
  double range_;        // m in plan
  double usual_rise_;   // m over the head
  Heights rises_;
  SphereProbe probe_;
};

}  // namespace levelproof
