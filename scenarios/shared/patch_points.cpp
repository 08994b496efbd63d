#include "scenarios/shared/patch_points.h"

#include "sim/collision/footing.h"

namespace levelproof {

// The floor is the surface that is nearest to the centre's height, or the top of the slab if that is an underside.
Vec3 feet_on(const GroundPatch& patch, const Vec3& point, const World& world, const WorldState& doors,
             const Body& body) {
  const Vec3 level = horizontal(point) + up(patch.centre.y);
  if (level == patch.centre) return level;
  const double most = horizontal_distance(point, patch.centre) * std::tan(radians(body.max_slope)) + body.radius;
  std::vector<const Triangle*> near;
  world.gather(Box{level, level}.grown(up(most)), doors, near);
  std::vector<std::pair<double, const Triangle*>> surfaces;
  for (const Triangle* triangle : near) {
    if (double height = 0; !triangle->kills && height_at(*triangle, point.x, point.z, height))
      surfaces.emplace_back(height, triangle);
  }
  if (surfaces.empty()) return level;
  auto floor = std::ranges::min(surfaces, {}, [&](const auto& surface) { return std::abs(surface.first - level.y); });
  if (std::abs(floor.first - level.y) <= height_tolerance_m) return level;
  const double head = floor.first + min_height(body);
  for (const auto& surface : surfaces) {
    if (surface.first > floor.first && surface.first < head) floor = surface;
  }
  // A round base touches a slope beside its axis.
  const double lift = is_box(body) ? 0 : body.radius / std::max(std::abs(floor.second->normal.y), 0.5) - body.radius;
  return horizontal(point) + up(floor.first + lift);
}

}  // namespace levelproof
