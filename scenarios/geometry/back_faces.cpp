// Casts rays all round from every eye position, to find one-sided faces that are seen from behind: `back-face`.
#include <fmt/core.h>

#include "core/parallel.h"
#include "core/random.h"
#include "level/mesh/polygon.h"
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
constexpr double min_radius_deg = 1;
constexpr double min_ground_normal_y = 0.3;

struct BackView {
  Vec3 eye;
  Vec3 point;
};

bool shows_its_back(const Scenery& scenery, const Vec3& eye, const RayHit& hit) {
  const Vec3 direction = hit.point - eye;
  if (dot(hit.normal, direction) <= 0 || !scenery.is_opaque(hit.triangle) || scenery.is_double_sided(hit.triangle))
    return false;
  // The player can walk into what is not solid, such as a bush.
  if (!scenery.mesh_of(hit.triangle).surface.stops_bodies &&
      scenery.objects()[scenery.object_of(hit.triangle)].bounds.contains(eye))
    return false;
  // Ground with nothing under it shows its underside only at the edge of the world.
  if (scenery.triangle(hit.triangle).normal.y > min_ground_normal_y &&
      !scenery.look(hit.point - up(same_surface_m), hit.point - up(sight_range_m)))
    return false;
  return std::ranges::none_of(scenery.triangles_in(Box{hit.point, hit.point}.grown(same_surface_m)), [&](int index) {
    const Triangle other = scenery.triangle(index);
    return scenery.mesh_of(index).drawn && (dot(other.normal, direction) < 0 || scenery.is_double_sided(index)) &&
           distance(nearest_point(other, hit.point), hit.point) < same_surface_m;
  });
}

// A sliver that shows past a rim, or at the edge of the ground, is not noticed.
bool is_noticed(const Scenery& scenery, const Vec3& eye, const Vec3& direction) {
  const PlaneAxes axes(direction, direction);
  return std::ranges::all_of(std::array{0, 1, 2}, [&](int corner) {
    const Vec3 aside = axes.from_local(heading_of(2 * std::numbers::pi * corner / 3) * radians(min_radius_deg));
    const std::optional<RayHit> hit = scenery.look(eye, eye + aside * sight_range_m);
    return hit && shows_its_back(scenery, eye, *hit);
  });
}

}  // namespace

std::vector<Flaw> find_back_faces(const GeometryContext& context) {
  const Scenery& scenery = context.scenery;
  const auto eye_count = static_cast<int>(scenery.eyes().size());
  const int rays = std::max(min_rays_per_eye, min_rays / eye_count);
  std::vector<std::vector<RayHit>> backs(eye_count);
  std::vector<Vec3> headings(rays);
  for (int ray = 0; ray < rays; ++ray) headings[ray] = normalized(horizontal(spiral_direction(ray, rays)));
  parallel_for(eye_count, context.workspace.threads(), [&](int index) {
    context.workspace.world().stop_flag().poll();
    const Vec3& eye = scenery.eyes()[index];
    // No two eyes use the same directions.
    Random random(index);
    const Vec3 turn = heading_of(2 * std::numbers::pi * random.uniform(0, 1));
    const double shift = random.uniform(0, 1);
    for (int ray = 0; ray < rays; ++ray) {
      const double y = 1 - 2 * (ray + shift) / rays;
      const Vec3 heading = turn * headings[ray].x - left_of(turn) * headings[ray].z;
      const std::optional<RayHit> hit =
          scenery.look(eye, eye + (heading * std::sqrt(1 - square(y)) + up(y)) * sight_range_m);
      if (hit && shows_its_back(scenery, eye, *hit) && is_noticed(scenery, eye, normalized(hit->point - eye)))
        backs[index].push_back(*hit);
    }
  });

  std::map<int, std::vector<BackView>> views;  // by object
  for (int index = 0; index < eye_count; ++index) {
    for (const RayHit& hit : backs[index])
      views[scenery.object_of(hit.triangle)].push_back({scenery.eyes()[index], hit.point});
  }
  std::vector<Flaw> flaws;
  for (const auto& [object, all] : views) {
    const Mesh* mesh = scenery.objects()[object].first_mesh;
    for (const std::vector<Vec3>& group : groups_of(mapped(all, &BackView::point), same_back_face_m)) {
      if (group.size() < min_hits) continue;
      Box extent;
      for (const Vec3& point : group) extent.add(point);
      const BackView& central = *std::ranges::find(all, most_central(group), &BackView::point);
      flaws.push_back(
          {mesh, central.point, static_cast<double>(group.size()),
           fmt::format("{} shows its back at {}, over {:.1f} m, to an eye at {}; the game will not draw it", mesh->name,
                       context.at(central.point), length(extent.size()), context.at(central.eye))});
    }
  }
  return flaws;
}

}  // namespace levelproof
