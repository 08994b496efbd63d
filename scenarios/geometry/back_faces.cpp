// Casts rays all round from every eye position, to find one-sided faces that are seen from behind: `back-face`.
#include <fmt/core.h>

#include "core/parallel.h"
#include "core/random.h"
#include "scenarios/geometry/flaws.h"

namespace levelproof {
namespace {

constexpr int min_rays_per_eye = 128;
constexpr int min_rays = 60'000;
constexpr double sight_range_m = 100;
// A front face this near to the hit is drawn in its place.
constexpr double same_surface_m = 0.005;
constexpr double same_back_face_m = 3;
// A single ray may have gone through a hairline crack.
constexpr std::size_t min_hits = 3;

// The points of a Fibonacci spiral, turned and shifted for each eye so that no two use the same directions.
Vec3 direction_of(int ray, int count, double turn, double shift) {
  const double y = 1 - 2 * (ray + shift) / count;
  return heading_of(2 * std::numbers::pi * (ray * std::numbers::phi + turn)) * std::sqrt(1 - square(y)) + up(y);
}

bool shows_its_back(const Scenery& scenery, const Vec3& eye, const RayHit& hit) {
  const Vec3 direction = normalized(hit.point - eye);
  if (dot(scenery.triangles()[hit.triangle].normal, direction) <= 0 || scenery.is_double_sided(hit.triangle))
    return false;
  // The player can walk into what is not solid, such as a bush.
  if (!scenery.mesh_of(hit.triangle).surface.stops_bodies &&
      scenery.objects()[scenery.object_of(hit.triangle)].bounds.contains(eye))
    return false;
  return std::ranges::none_of(scenery.triangles_in(Box{hit.point, hit.point}.grown(same_surface_m)), [&](int index) {
    const Triangle& other = scenery.triangles()[index];
    return scenery.mesh_of(index).drawn && (dot(other.normal, direction) < 0 || scenery.is_double_sided(index)) &&
           distance(nearest_point(other, hit.point), hit.point) < same_surface_m;
  });
}

}  // namespace

std::vector<Flaw> find_back_faces(const GeometryContext& context) {
  const Scenery& scenery = context.scenery;
  const auto eye_count = static_cast<int>(scenery.eyes().size());
  const int rays = std::max(min_rays_per_eye, min_rays / eye_count);
  std::vector<std::vector<RayHit>> backs(eye_count);
  parallel_for(eye_count, context.workspace.threads(), [&](int index) {
    const Vec3& eye = scenery.eyes()[index];
    Random random(index);
    const double turn = random.uniform(0, 1);
    const double shift = random.uniform(0, 1);
    for (int ray = 0; ray < rays; ++ray) {
      const std::optional<RayHit> hit = scenery.look(eye, eye + direction_of(ray, rays, turn, shift) * sight_range_m);
      if (hit && shows_its_back(scenery, eye, *hit)) backs[index].push_back(*hit);
    }
  });

  std::map<int, std::vector<Vec3>> points;  // by object
  for (const std::vector<RayHit>& hits : backs) {
    for (const RayHit& hit : hits) points[scenery.object_of(hit.triangle)].push_back(hit.point);
  }
  std::vector<Flaw> flaws;
  for (const auto& [object, all] : points) {
    const std::string& name = scenery.objects()[object].first_mesh->name;
    for (const std::vector<Vec3>& group : groups_of(all, same_back_face_m)) {
      if (group.size() < min_hits) continue;
      Box extent;
      for (const Vec3& point : group) extent.add(point);
      const Vec3 position = most_central(group);
      flaws.push_back({name, position, static_cast<double>(group.size()),
                       fmt::format("{} is seen from behind at {}, over {:.1f} m, where the game will not draw it", name,
                                   context.at(position), length(extent.size()))});
    }
  }
  return flaws;
}

}  // namespace levelproof
