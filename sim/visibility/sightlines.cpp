#include "sim/visibility/sightlines.h"

#include "level/naming/naming.h"
#include "level/see_through.h"

namespace levelproof {
namespace {

constexpr double cover_step_rad = 2 * std::numbers::pi / cover_directions;

bool stops_sight(const Level& level, const Mesh& mesh) {
  return mesh.surface.stops_sight && mesh.category != glass_category && !is_see_through(level, mesh);
}

bool stops_shots(const Level& /*level*/, const Mesh& mesh) { return mesh.surface.stops_shots; }

std::shared_ptr<const MeshRays> scene_of(const RayScenes& scenes, const Level& level, const WorldState& doors,
                                         bool (*stops)(const Level&, const Mesh&)) {
  return scenes.of(level,
                   [&](const Mesh& mesh) { return mesh.lod == 0 && !doors.is_open(mesh.door) && stops(level, mesh); });
}

}  // namespace

Sightlines::Sightlines(const Level& level, const WorldState& doors, const RayScenes& scenes)
    : has_glass_(std::ranges::any_of(
          level.meshes, [&](const Mesh& mesh) { return stops_shots(level, mesh) && !stops_sight(level, mesh); })),
      sight_(scene_of(scenes, level, doors, stops_sight)),
      shots_(scene_of(scenes, level, doors, stops_shots)) {
  for (const Mesh& mesh : level.meshes) bounds_.add(bounds_of(mesh.shape));
}

Vec3 cover_direction(int index) { return heading_of(-index * cover_step_rad); }

CoverBits cover_bits_facing(const Vec3& direction) {
  const long nearest = std::lround(-bearing_of(direction) / cover_step_rad) + cover_directions;
  CoverBits bits = 0;
  for (long index = nearest - 1; index <= nearest + 1; ++index) bits |= 1U << (index % cover_directions);
  return bits;
}

}  // namespace levelproof
