// Turns a Quake 3 map's spawns, items and flags into markers, and drops items to the floor as the game does.
#include "core/text.h"
#include "formats/quake/bsp_scene.h"

namespace levelproof {
namespace {

constexpr unsigned suspended = 1;
constexpr double item_half_size_units = 15;
// An item is taken when the player's origin is within 36 units of it along each axis. This is what the player's box,
// 30 wide and from 24 below its origin to 32 above, then overlaps.
constexpr Box pickup_units{{-21, -21, -4}, {21, 21, 12}};
constexpr double touching_units = 0.01;

std::string team_in(const std::string& kind) {
  return kind.starts_with("team_ctf_red") ? "red" : kind.starts_with("team_ctf_blue") ? "blue" : "";
}

// "health" for `item_health_large`, "weapon" for `weapon_railgun`.
std::string item_kind_of(const std::string& kind) {
  const std::vector<std::string_view> words = split(kind, "_");
  if (words.front() == "team") return "flag";
  return std::string(words.front() == "item" && words.size() > 1 ? words[1] : words.front());
}

// The range of centre heights in which an item's box over the point overlaps the brush. The bevel planes that the map
// compiler adds make this exact.
std::pair<double, double> overlapping_heights(const BspBrush& brush, const Vec3& point, double half_width) {
  double low = -infinity;
  double high = infinity;
  for (const auto& [normal, offset] : brush.planes) {
    const double room = offset + half_width * (std::abs(normal.x) + std::abs(normal.y)) +
                        item_half_size_units * std::abs(normal.z) - normal.x * point.x - normal.y * point.y -
                        touching_units;
    if (normal.z > 0) high = std::min(high, room / normal.z);
    if (normal.z < 0) low = std::max(low, room / normal.z);
    if (normal.z == 0 && room < 0) return {infinity, -infinity};
  }
  return {low, high};
}

// The height of the shape's highest triangle straight below the point.
double height_under(const Shape& shape, const Vec3& point) {
  double highest = -infinity;
  for (const auto& corners : shape.triangles) {
    const Vec3 a = shape.vertices[corners[0]] - point;
    const Vec3 b = shape.vertices[corners[1]] - point;
    const Vec3 c = shape.vertices[corners[2]] - point;
    const Vec3 weights{cross(b, c).z, cross(c, a).z, cross(a, b).z};
    const double total = weights.x + weights.y + weights.z;
    if (total == 0 || std::min({weights.x * total, weights.y * total, weights.z * total}) < 0) continue;
    if (const double below = dot(weights, {a.z, b.z, c.z}) / total; below <= 0)
      highest = std::max(highest, point.z + below);
  }
  return highest;
}

}  // namespace

// An item that starts in a wall drops as if it had no width. One that starts in a floor, or over none, stays put.
Vec3 BspScene::drop_to_floor(const Vec3& origin) const {
  const Box shaft = Box{origin, origin}.grown({item_half_size_units, item_half_size_units, infinity});
  double patch = -infinity;
  for (const auto& [bounds, mesh] : solid_patches_) {
    if (bounds.overlaps(shaft)) patch = std::max(patch, height_under(scene_.meshes[mesh].shape, origin));
  }
  for (const double half_width : {item_half_size_units, 0.0}) {
    double rest = std::min(origin.z, patch + item_half_size_units);
    for (const Shelf& shelf : shelves_) {
      if (!shelf.bounds.overlaps(shaft)) continue;
      const auto [low, high] = overlapping_heights(*shelf.brush, origin - shelf.offset, half_width);
      if (low < high && low + shelf.offset.z < origin.z) rest = std::max(rest, high + shelf.offset.z);
    }
    if (std::isfinite(rest) && rest <= origin.z) return {origin.x, origin.y, rest};
  }
  return origin;
}

// Spawns of different classes are never in use together, so they get different IDs.
void BspScene::add_spawn(const BspEntity& entity) {
  scene_.markers.push_back({.name = entity.name(),
                            .kind = MarkerKind::Spawn,
                            .position = entity.triple("origin"),
                            .team = team_in(entity.kind()),
                            .id = entity.kind() + " " + entity.text("gametype"),
                            .rule = "class " + entity.kind()});
}

void BspScene::add_item(const BspEntity& entity) {
  const std::string kind = entity.kind();
  const Vec3 origin = entity.triple("origin");
  const Vec3 place = entity.has_flag(suspended) ? origin : drop_to_floor(origin);
  const std::string team = team_in(kind);
  scene_.markers.push_back({.name = entity.name(),
                            .kind = team.empty() ? MarkerKind::Item : MarkerKind::Goal,
                            .position = origin,
                            .team = team,
                            .rule = "class " + kind,
                            .zone = moved(box_shape(pickup_units), place),
                            .item_kind = team.empty() ? item_kind_of(kind) : ""});
  // An item that `target_give` hands to the player need not be reachable.
  const auto gives_it = [&](const BspEntity& other) {
    return other.kind() == "target_give" && lower_case(other.text("target")) == lower_case(entity.text("targetname"));
  };
  if (!entity.text("targetname").empty() && std::ranges::any_of(bsp_.entities, gives_it))
    scene_.volumes.push_back(
        {entity.name(), VolumeKind::Secret, box_shape(Box{origin, origin}.grown(1)), "given by target_give"});
}

}  // namespace levelproof
