#include "sim/visibility/drawn_scene.h"

#include "level/see_through.h"

namespace levelproof {
namespace {

constexpr std::size_t min_group = 16;
constexpr std::size_t max_layers = 64;
constexpr double layer_gap_m = 1e-3;

bool is_rendered(const Mesh& mesh) { return mesh.drawn && mesh.lod == 0 && !mesh.shape.triangles.empty(); }

std::vector<int> drawn_meshes(const Level& level) {
  std::vector<int> meshes;
  for (int index = 0; index < std::ssize(level.meshes); ++index) {
    if (is_rendered(level.meshes[index])) meshes.push_back(index);
  }
  return meshes;
}

std::vector<Box> bounds_of_meshes(const Level& level) {
  std::vector<Box> bounds;
  bounds.reserve(level.meshes.size());
  for (const Mesh& mesh : level.meshes) bounds.push_back(bounds_of(mesh.shape));
  return bounds;
}

Box bounds_around(std::span<const int> meshes, const std::vector<Box>& bounds) {
  Box whole;
  for (const int mesh : meshes) whole.add(bounds[mesh]);
  return whole;
}

std::optional<Sighting> sighting_of(const MeshRays& rays, const std::optional<RayHit>& hit) {
  if (!hit) return std::nullopt;
  return Sighting{hit->point, normalized(hit->normal), rays.face_of(*hit).mesh};
}

}  // namespace

DrawnScene::DrawnScene(const Level& level, const WorldState& doors, Occluders occluders, const RayScenes& scenes)
    : level_(level),
      occluders_(occluders),
      meshes_(drawn_meshes(level)),
      bounds_(bounds_of_meshes(level)),
      whole_(meshes_.empty() ? Box{{}, {}} : bounds_around(meshes_, bounds_)),
      diagonal_(length(whole_.size())),
      opaque_(layer_of(scenes, doors, false)),
      transparent_(layer_of(scenes, doors, true)) {
  std::vector<int> meshes = meshes_;
  group(meshes);
}

bool DrawnScene::is_transparent(int mesh) const {
  const int material = level_.meshes[mesh].material;
  return material >= 0 && level_.materials[material].transparent;
}

std::shared_ptr<const MeshRays> DrawnScene::layer_of(const RayScenes& scenes, const WorldState& doors,
                                                     bool transparent) const {
  return scenes.of(level_, [&](const Mesh& mesh) {
    const bool is_blended = mesh.material >= 0 && level_.materials[mesh.material].transparent;
    const bool shows_more = is_see_through(level_, mesh) || (occluders_ == Occluders::Depth && is_blended);
    return is_rendered(mesh) && shows_more == transparent && !doors.is_open(mesh.door);
  });
}

// Halves the meshes along their longest side, until there are about as many groups as meshes in each.
void DrawnScene::group(std::span<int> meshes) {
  const Box bounds = bounds_around(meshes, bounds_);
  if (meshes.size() <= min_group || meshes.size() * meshes.size() <= meshes_.size()) {
    if (!meshes.empty()) groups_.push_back({bounds, {meshes.begin(), meshes.end()}});
    return;
  }
  const Vec3 size = bounds.size();
  const auto axis = std::max({&Vec3::z, &Vec3::x, &Vec3::y}, [&](auto a, auto b) { return size.*a < size.*b; });
  std::ranges::stable_sort(meshes, {}, [&](int mesh) { return bounds_[mesh].centre().*axis; });
  group(meshes.first(meshes.size() / 2));
  group(meshes.subspan(meshes.size() / 2));
}

void DrawnScene::cull(std::span<const Plane> planes, std::vector<int>& kept) const {
  std::vector<Plane> cutting;
  cutting.reserve(planes.size());
  for (const Group& near : groups_) {
    if (!may_be_behind(near.bounds, planes)) continue;
    // Only the planes that cut the group can cull any of it.
    cutting.clear();
    std::ranges::copy_if(planes, std::back_inserter(cutting), [&](const Plane& plane) {
      return may_be_behind(near.bounds, std::array{Plane{-plane.normal, -plane.offset}});
    });
    if (cutting.empty()) {
      kept.insert(kept.end(), near.meshes.begin(), near.meshes.end());
    } else {
      std::ranges::copy_if(near.meshes, std::back_inserter(kept),
                           [&](int mesh) { return may_be_behind(bounds_[mesh], cutting); });
    }
  }
}

Vec3 DrawnScene::far_end(const Vec3& from, const Vec3& direction) const {
  return from + normalized(direction) * (distance(from, whole_.centre()) + diagonal_);
}

std::optional<Sighting> DrawnScene::look(const Vec3& from, const Vec3& direction) const {
  return first_between(from, far_end(from, direction));
}

std::optional<Sighting> DrawnScene::first_between(const Vec3& from, const Vec3& to) const {
  return sighting_of(*opaque_, opaque_->first_hit(from, to));
}

std::vector<std::optional<Sighting>> DrawnScene::look_along_row(const Pose& pose, const Lens& lens, int row,
                                                                int columns, int rows) const {
  const Frustum frustum(pose, lens);
  // No ray of a frustum is shorter than 1.
  const double far = distance(pose.eye, whole_.centre()) + diagonal_;
  std::vector<Vec3> ends(columns);
  for (int column = 0; column < columns; ++column)
    ends[column] = pose.eye + frustum.ray_of_pixel(column, row, columns, rows) * far;
  std::vector<std::optional<Sighting>> seen;
  seen.reserve(columns);
  for (const std::optional<RayHit>& hit : opaque_->first_hits(pose.eye, ends))
    seen.push_back(sighting_of(*opaque_, hit));
  return seen;
}

std::vector<int> DrawnScene::meshes_seen(const Pose& pose, const Lens& lens, int columns, int rows) const {
  std::vector<int> seen;
  for (int row = 0; row < rows; ++row) {
    for (const std::optional<Sighting>& hit : look_along_row(pose, lens, row, columns, rows)) {
      if (hit && (seen.empty() || seen.back() != hit->mesh)) seen.push_back(hit->mesh);
    }
  }
  return seen;
}

std::vector<Sighting> DrawnScene::look_through(const Vec3& from, const Vec3& direction) const {
  std::vector<Sighting> layers;
  if (!has_transparency()) return layers;
  const std::optional<Sighting> wall = look(from, direction);
  const Vec3 end = wall ? wall->point : far_end(from, direction);
  Vec3 start = from;
  for (std::size_t i = 0; i < 2 * max_layers && dot(end - start, direction) > 0; ++i) {
    const std::optional<Sighting> layer = sighting_of(*transparent_, transparent_->first_hit(start, end));
    if (!layer) break;
    if (dot(layer->normal, direction) < 0 || level_.materials[level_.meshes[layer->mesh].material].double_sided)
      layers.push_back(*layer);
    start = layer->point + normalized(direction) * layer_gap_m;
  }
  return layers;
}

}  // namespace levelproof
