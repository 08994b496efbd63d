#include "level/level_hash.h"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "core/digest.h"
#include "level/rooms/room_graph_json.h"

namespace levelproof {
namespace {

class LevelDigest {
 public:
  template <typename... Values>
  void add_all(const Values&... values) {
    (add(values), ...);
  }
  [[nodiscard]] std::uint64_t value() const { return digest_.value(); }

 private:
  template <typename Value>
  void add(const Value& value) {
    if constexpr (std::is_enum_v<Value> || std::is_integral_v<Value>) {
      digest_.add_word(static_cast<std::uint64_t>(value));
    } else if constexpr (requires { digest_.add(value); }) {
      digest_.add(value);
    } else {
      digest_.add_word(value.size());
      for (const auto& item : value) add(item);
    }
  }

  void add(const std::pair<const std::string, double>& entry) { add_all(entry.first, entry.second); }
  void add(const Shape& shape) { add_all(shape.vertices, shape.triangles); }
  void add(const Image& image) { add_all(image.name, image.width, image.height, image.bytes_per_pixel); }
  void add(const Volume& volume) {
    add_all(volume.name, volume.kind, volume.shape);
    if (!volume.team.empty()) add_all(volume.team);
    if (volume.kind == VolumeKind::Hurt) add_all(volume.damage);
  }
  void add(const Mover::Keyframe& key) { add_all(key.time, key.offset, key.rotation); }
  void add(const Mover& mover) {
    add_all(mover.name, mover.pivot, mover.keyframes);
    if (!mover.lends_velocity) add_all(mover.lends_velocity);
  }
  void add(const Material& m) {
    add_all(m.name, m.base_color, m.double_sided, m.transparent, m.emission, m.images);
    if (m.is_see_through) add_all(*m.is_see_through);
  }
  void add(const Mesh& m) {
    add_all(m.name, m.shape, m.material, m.drawn, m.surface.stops_bodies, m.surface.stops_sight, m.surface.stops_shots,
            m.object, m.door, m.category, m.room, m.primitive, m.vertex_bytes, m.lod);
    if (m.mover >= 0 || m.is_one_way || m.is_pushable) add_all(m.mover, m.is_one_way, m.is_pushable);
  }
  void add(const Light& l) {
    add_all(l.name, l.kind, l.position, l.direction, l.color, l.intensity, l.range, l.inner_cone, l.outer_cone);
  }
  void add(const Marker& m) {
    add_all(m.name, m.kind, m.position, m.body, m.team, m.id, m.far_end, m.one_way, m.locked, m.consumable, m.outline,
            m.needs, m.keys, m.grants, m.shuts, m.until, m.zone, m.item_kind, m.value.value_or(-1));
    if (!m.after.empty() || m.is_breakable || m.is_for_bots) add_all(m.after, m.is_breakable, m.is_for_bots);
  }

  Digest digest_;
};

template <typename... Values>
std::uint64_t digest_of(const Values&... values) {
  LevelDigest digest;
  digest.add_all(values...);
  return digest.value();
}

}  // namespace

std::string hash_around(const Level& level, const Vec3& point, double range) {
  const auto is_near = [&](const Box& box, double margin) {
    return box.gap_squared({point, point}) <= square(range + margin);
  };
  std::uint64_t sum = 0;
  const auto add_shape = [&](const Shape& shape, const auto&... traits) {
    if (!is_near(bounds_of(shape), 0)) return;
    for (const auto& triangle : shape.triangles) {
      const std::vector<Vec3>& vertices = shape.vertices;
      const std::array corners{vertices[triangle[0]], vertices[triangle[1]], vertices[triangle[2]]};
      Box box;
      for (const Vec3& corner : corners) box.add(corner);
      if (is_near(box, 0)) sum += digest_of(corners, traits...);
    }
  };
  for (const Mesh& mesh : level.meshes)
    add_shape(mesh.shape, mesh.drawn, mesh.surface.stops_bodies, mesh.surface.stops_sight);
  add_shape(level.navmesh);
  for (const Marker& marker : level.markers) {
    if (is_near({marker.position, marker.position}, 0)) sum += digest_of(marker);
  }
  // A light counts as far as it shines.
  for (const Light& light : level.lights) {
    if (is_near({light.position, light.position}, light.range)) sum += digest_of(light);
  }
  return fmt::format("{:016x}", sum);
}

std::string hash_of(const Level& level) {
  LevelDigest digest;
  digest.add_all(level.meshes, level.materials, level.lights, level.markers, level.volumes, level.images);
  if (!level.movers.empty()) digest.add_all(level.movers);
  if (level.gravity) digest.add_all(*level.gravity);
  if (!level.navmesh.triangles.empty()) digest.add_all(level.navmesh);
  if (level.room_graph) {
    digest.add_all(
        write_room_graph(*level.room_graph).dump(-1, ' ', false, nlohmann::ordered_json::error_handler_t::replace));
  }
  return fmt::format("{:016x}", digest.value());
}

}  // namespace levelproof
