#include "scenarios/geometry/scenery.h"

#include <set>

#include "level/see_through.h"
#include "scenarios/shared/results.h"

namespace levelproof {
namespace {

constexpr double eye_pitch_m = 2;
constexpr double max_eyes_across_patch = 16;
// The eyes within the first range are tried, and then some of those within the second.
constexpr std::array sight_ranges_m{6.0, 40.0};
constexpr std::size_t max_eyes_tried = 48;
constexpr double off_face_m = 0.005;
// At a flatter angle than this, a face is seen edge on.
constexpr double min_facing = 0.02;

Vec3 middle_of(const Level& level) {
  Box bounds;
  for (const Mesh& mesh : level.meshes) bounds.add(bounds_of(mesh.shape));
  return bounds.empty() ? Vec3{} : bounds.centre();
}

// In a Quake 3 map, only the brushes stop sight, the sky's too. But its faces, which go by their texture, hide as well.
bool hides(const Level& level, const Mesh& mesh) {
  return (mesh.surface.stops_sight || (mesh.drawn && !mesh.asset.empty())) && !is_see_through(level, mesh);
}

}  // namespace

Scenery::Scenery(const Level& level, const Body& body, const std::vector<GroundPatch>& ground)
    : level_(level),
      origin_(middle_of(level)),
      index_(collect_triangles(), origin_),
      opaque_(collect_layer(true)),
      clear_(collect_layer(false)),
      footing_(1),
      eye_grid_(2 * eye_pitch_m) {
  add_ground(body, ground);
}

std::vector<Triangle> Scenery::collect_triangles() {
  std::vector<Triangle> triangles;
  for (int index = 0; index < std::ssize(level_.meshes); ++index) {
    const Mesh& mesh = level_.meshes[index];
    if (objects_.empty() || mesh.object < 0 || objects_.back().first_mesh->object != mesh.object)
      objects_.push_back({&mesh, {}, static_cast<int>(triangles.size())});
    for (const Triangle& triangle : triangles_of(mesh.shape)) {
      triangles.push_back(triangle);
      owners_.push_back({index, static_cast<int>(objects_.size()) - 1});
      objects_.back().bounds.add(triangle.bounds);
    }
    objects_.back().end_triangle = static_cast<int>(triangles.size());
  }
  return triangles;
}

Scenery::Layer Scenery::collect_layer(bool stops_sight) const {
  Shape shape;
  std::vector<int> members;
  for (int triangle = 0; triangle < std::ssize(triangles()); ++triangle) {
    const Mesh& mesh = mesh_of(triangle);
    if (hides(level_, mesh) != stops_sight || !(stops_sight || mesh.drawn)) continue;
    const auto first = static_cast<std::uint32_t>(shape.vertices.size());
    std::ranges::copy(triangles()[triangle].corners, std::back_inserter(shape.vertices));
    shape.triangles.push_back({first, first + 1, first + 2});
    members.push_back(triangle);
  }
  return {std::move(members), RayScene(device_, shape, origin_)};
}

// The ground was found with the doors open, and here they are drawn shut, so no eye may be in one.
void Scenery::add_ground(const Body& body, const std::vector<GroundPatch>& ground) {
  std::vector<Box> doors;
  for (const SceneObject& object : objects_) {
    if (object.first_mesh->door >= 0) doors.push_back(object.bounds.grown(off_face_m));
  }
  std::set<std::array<long, 3>> taken;
  const auto add = [&](const Vec3& feet) {
    footing_.add(feet, feet);
    const Vec3 eye = feet + up(eye_height(body.height));
    const Vec3 cube = eye / eye_pitch_m;
    const std::array key{std::lround(cube.x), std::lround(cube.y), std::lround(cube.z)};
    if (taken.contains(key) || std::ranges::any_of(doors, [&](const Box& door) { return door.contains(eye); })) return;
    taken.insert(key);
    eyes_.push_back(eye);
    eye_grid_.add(eye, eye);
  };
  for (const GroundPatch& patch : ground) {
    if (!is_reached(patch)) continue;
    const double wanted = std::ceil(2 * patch.size / eye_pitch_m);
    if (wanted > max_eyes_across_patch) wide_patches_.push_back(patch);
    const auto across = static_cast<int>(std::min(wanted, max_eyes_across_patch));
    const auto offset = [&](int i) { return patch.size * ((i + 0.5) / across - 0.5); };
    for (int i = 0; i < across * across; ++i) add(patch.centre + Vec3{offset(i % across), 0, offset(i / across)});
  }
}

std::vector<Vec3> Scenery::footing_round(const Vec3& point) const {
  std::vector<Vec3> found = footing_.near(point, eye_pitch_m / 2);
  for (const GroundPatch& patch : wide_patches_) {
    const Vec3 offset = point - patch.centre;
    if (std::max(std::abs(offset.x), std::abs(offset.z)) <= patch.size / 2)
      found.push_back(horizontal(point) + up(patch.centre.y));
  }
  return found;
}

bool Scenery::is_double_sided(int triangle) const {
  const int material = mesh_of(triangle).material;
  return material >= 0 && level_.materials[material].double_sided;
}

bool Scenery::is_opaque(int triangle) const {
  const Mesh& mesh = mesh_of(triangle);
  return mesh.drawn && mesh.surface.stops_sight && !is_see_through(level_, mesh);
}

std::vector<int> Scenery::triangles_in(const Box& box) const {
  std::vector<const Triangle*> found;
  index_.gather(box, found);
  return mapped(found, [&](const Triangle* triangle) { return static_cast<int>(triangle - triangles().data()); });
}

double Scenery::prominence_of(const Vec3& point, const Vec3& facing, double enough) const {
  double best = 0;
  const Vec3 before = point + facing * off_face_m;
  for (const double range : sight_ranges_m) {
    std::vector<Vec3> eyes = eye_grid_.near(point, range);
    std::erase_if(eyes, [&](const Vec3& eye) { return dot(normalized(eye - point), facing) < min_facing; });
    for (std::size_t i = 0; i < eyes.size(); i += eyes.size() / max_eyes_tried + 1) {
      const double prominence = dot(normalized(eyes[i] - point), facing) / length_squared(eyes[i] - point);
      if (prominence > best && !opaque_.rays.blocks(eyes[i], before)) best = prominence;
      if (best > enough) return best;
    }
  }
  return best;
}

std::optional<RayHit> Scenery::Layer::first_hit(const Vec3& from, const Vec3& to) const {
  std::optional<RayHit> hit = triangles.empty() ? std::nullopt : rays.first_hit(from, to);
  if (hit) hit->triangle = triangles[hit->triangle];
  return hit;
}

std::optional<RayHit> Scenery::look(const Vec3& from, const Vec3& to) const { return opaque_.first_hit(from, to); }

std::optional<RayHit> Scenery::first_drawn(const Vec3& from, const Vec3& to) const {
  const std::optional<RayHit> opaque = opaque_.first_hit(from, to);
  const std::optional<RayHit> clear = clear_.first_hit(from, opaque ? opaque->point : to);
  return clear ? clear : opaque;
}

bool Scenery::is_anything_drawn(const Vec3& from, const Vec3& to) const {
  return opaque_.rays.blocks(from, to) || (!clear_.triangles.empty() && clear_.rays.blocks(from, to));
}

}  // namespace levelproof
