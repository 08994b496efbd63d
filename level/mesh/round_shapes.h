// Builds closed meshes for the spheres, capsules, cylinders and cones of physics engines. Each is centred on the origin
// with its axis along y, and its vertices lie on the true surface.
#pragma once

#include "level/level.h"

namespace levelproof {

struct RoundShape {
  double bottom_radius = 0;
  double top_radius = 0;
  double length = 0;            // between the centres of its two ends
  bool has_round_caps = false;  // a capsule or a sphere; else a cylinder or a cone
};

// How many sides keep the mesh within 1 cm of a surface of that radius, up to a radius of 4 m.
[[nodiscard]] int sides_for(double radius_m);
[[nodiscard]] int max_triangle_count(const RoundShape& round, int sides);
[[nodiscard]] Shape mesh_of(const RoundShape& round, int sides);

}  // namespace levelproof
