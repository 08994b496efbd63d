// Samples the positions that the camera can get to: around the player's head, wherever the player can stand.
#pragma once

#include "scenarios/shared/workspace.h"
#include "sim/navigation/sphere_probe.h"

namespace levelproof {

// It caches the nearby triangles, so each thread needs its own.
class CameraPlaces {
 public:
  explicit CameraPlaces(Workspace& workspace);

  [[nodiscard]] double area() const { return area_; }
  // Positions of the player's head over the reachable ground, about `pitch` metres apart.
  [[nodiscard]] std::vector<Vec3> heads(double pitch) const;
  // Where the camera ends if it is moved from the head towards the point, as far as solids and its range allow.
  [[nodiscard]] Vec3 towards(const Vec3& head, const Vec3& point);
  // The camera at its usual height over the head.
  [[nodiscard]] Vec3 eye_at(const Vec3& head) { return towards(head, head + up(usual_rise_)); }

 private:
  const Workspace& workspace_;
  const std::vector<GroundPatch>& patches_;
  double head_height_;  // m
  double area_ = 0;     // m^2
  double range_;        // m, horizontally
  double usual_rise_;   // m over the head
  Heights rises_;
  SphereProbe probe_;
};

}  // namespace levelproof
