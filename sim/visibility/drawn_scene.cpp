#include "sim/visibility/drawn_scene.h"

#include "level/see_through.h"

namespace levelproof {
namespace {

constexpr std::size_t min_group = 16;
constexpr std::size_t max_layers = 64;
constexpr double layer_gap_m = 1e-3;

std::vector<int> drawn_meshes(const Level& level) {
  std::vector<int> meshes;
  for (int index = 0; index < std::ssize(level.meshes); ++index) {
    const Mesh& mesh = level.meshes[index];
    if (mesh.drawn && mesh.lod == 0 && !mesh.shape.triangles.empty()) meshes.push_back(index);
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

}  // namespace

DrawnScene::DrawnScene(const Level& level, const WorldState& doors, Occluders occluders)
    : level_(level),
      occluders_(occluders),
      meshes_(drawn_meshes(level)),
      bounds_(bounds_of_meshes(level)),
      whole_(meshes_.empty() ? Box{{}, {}} : bounds_around(meshes_, bounds_)),
      device_(make_ray_device()),
      opaque_(layer_of(doors, false)),
      transparent_(layer_of(doors, true)) {
  std::vector<int> meshes = meshes_;
  group(meshes);
}

bool DrawnScene::is_transparent(int mesh) const {
  const int material = level_.meshes[mesh].material;
  return material >= 0 && level_.materials[material].transparent;
}

DrawnScene::Layer DrawnScene::layer_of(const WorldState& doors, bool transparent) const {
  Shape shape;
  std::vector<std::pair<int, int>> faces;
  for (const int index : meshes_) {
    const Mesh& mesh = level_.meshes[index];
    const bool shows_more = is_see_through(level_, mesh) || (occluders_ == Occluders::Depth && is_transparent(index));
    if (shows_more != transparent || doors.is_open(mesh.door)) continue;
    append(shape, mesh.shape);
    for (int face = 0; face < std::ssize(mesh.shape.triangles); ++face) faces.emplace_back(index, face);
  }
  return {std::move(faces), RayScene(device_, shape, whole_.centre())};
}

// Halves the meshes along their longer side, until there are about as many groups as meshes in each.
void DrawnScene::group(std::span<int> meshes) {
  const Box bounds = bounds_around(meshes, bounds_);
  if (meshes.size() <= min_group || meshes.size() * meshes.size() <= meshes_.size()) {
    if (!meshes.empty()) groups_.push_back({bounds, {meshes.begin(), meshes.end()}});
    return;
  }
  const auto axis = bounds.size().x > bounds.size().z ? &Vec3::x : &Vec3::z;
  std::ranges::stable_sort(meshes, {}, [&](int mesh) { return bounds_[mesh].centre().*axis; });
  group(meshes.first(meshes.size() / 2));
  group(meshes.subspan(meshes.size() / 2));
}

void DrawnScene::cull(std::span<const Plane> planes, std::vector<int>& kept) const {
  for (const Group& near : groups_) {
    if (!may_be_behind(near.bounds, planes)) continue;
    std::ranges::copy_if(near.meshes, std::back_inserter(kept),
                         [&](int mesh) { return may_be_behind(bounds_[mesh], planes); });
  }
}

Vec3 DrawnScene::far_end(const Vec3& from, const Vec3& direction) const {
  return from + normalized(direction) * (distance(from, whole_.centre()) + length(whole_.size()));
}

std::optional<Sighting> DrawnScene::first_in(const Layer& layer, const Vec3& from, const Vec3& to) const {
  const std::optional<RayHit> hit = layer.rays.first_hit(from, to);
  if (!hit) return std::nullopt;
  const auto [mesh, face] = layer.faces[hit->triangle];
  const Shape& shape = level_.meshes[mesh].shape;
  const auto& [a, b, c] = shape.triangles[face];
  return Sighting{hit->point,
                  normalized(cross(shape.vertices[b] - shape.vertices[a], shape.vertices[c] - shape.vertices[a])),
                  mesh};
}

std::optional<Sighting> DrawnScene::look(const Vec3& from, const Vec3& direction) const {
  return first_in(opaque_, from, far_end(from, direction));
}

std::vector<int> DrawnScene::meshes_seen(const Pose& pose, const Lens& lens, int columns, int rows) const {
  const Frustum frustum(pose, lens);
  std::vector<Vec3> ends(static_cast<std::size_t>(columns) * rows);
  for (int ray = 0; ray < columns * rows; ++ray)
    ends[ray] = far_end(pose.eye, frustum.ray_of_pixel(ray % columns, ray / columns, columns, rows));
  std::vector<int> seen;
  for (const std::optional<RayHit>& hit : opaque_.rays.first_hits(pose.eye, ends)) {
    if (hit) seen.push_back(opaque_.faces[hit->triangle].first);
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
    const std::optional<Sighting> layer = first_in(transparent_, start, end);
    if (!layer) break;
    if (dot(layer->normal, direction) < 0 || level_.materials[level_.meshes[layer->mesh].material].double_sided)
      layers.push_back(*layer);
    start = layer->point + normalized(direction) * layer_gap_m;
  }
  return layers;
}

}  // namespace levelproof
