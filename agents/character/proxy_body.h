// Derives a body's sizes from its locomotion, and the capsule that represents it in the reach solver and the nav grid.
#pragma once

#include "level/profile.h"

namespace levelproof {

// A capsule that fits inside the body, or inside its head, once all heights are multiplied by `stretch`. Where it
// cannot go, the body cannot. A crawler is wider than it is high, so its capsule needs a vertically stretched world.
struct ProxyBody {
  Body body;
  double stretch = 1;
};

[[nodiscard]] ProxyBody proxy_body_for(const Body& body);

[[nodiscard]] inline Vec3 stretched(const Vec3& point, double stretch) { return {point.x, point.y * stretch, point.z}; }
// Degrees.
[[nodiscard]] inline double stretched_slope(double slope, double stretch) {
  return stretch == 1 ? slope : degrees(std::atan(std::tan(radians(slope)) * stretch));
}

// m. What flies or slithers is made of spheres.
[[nodiscard]] double height_of(const Body& body);
[[nodiscard]] inline double length_of(const Body& body) { return std::max(body.length, 2 * body.radius); }
// m, of a horizontal circle that holds the body, or its head, at any heading.
[[nodiscard]] double outer_radius_of(const Body& body);
// m, of the circle that it needs to turn around. It is 0 for a body that turns on the spot.
[[nodiscard]] double turning_radius_of(const Body& body);

}  // namespace levelproof
