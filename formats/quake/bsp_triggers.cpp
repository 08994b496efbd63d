// Imports Quake 3's trigger entities: hurt volumes, jump pads and teleporters.
#include <fmt/core.h>

#include "formats/quake/bsp_scene.h"

namespace levelproof {
namespace {

constexpr unsigned starts_off = 1;
constexpr unsigned for_spectators = 1;
constexpr double default_push_units_s = 1000;
// A teleporter places the player one unit above its exit, moving in the direction that the exit faces.
constexpr Vec3 exit_lift_units{0, 0, 1};
constexpr double exit_speed_units_s = 400;

// An entity of one brush keeps its plain name.
std::string name_of_part(const BspEntity& entity, std::size_t part) {
  return part == 0 ? entity.name() : fmt::format("{}#{}", entity.name(), part + 1);
}

}  // namespace

void BspScene::add_hurt(const BspEntity& entity) {
  if (entity.kind() == "trigger_hurt" && entity.has_flag(starts_off)) return;
  std::size_t part = 0;
  for (Shape& shape : shapes_of(entity))
    scene_.volumes.push_back(
        {name_of_part(entity, part++), VolumeKind::Kill, std::move(shape), "class " + entity.kind()});
}

void BspScene::add_push(const BspEntity& trigger, const Vec3& launch, const std::optional<Vec3>& apex_offset) {
  if (!rules_.pads) return;
  if (apex_offset && apex_offset->z <= 0) {
    scene_.notes.push_back(fmt::format("{} throws nobody, because its target is not above it", trigger.name()));
    return;
  }
  std::size_t part = 0;
  for (Shape& shape : shapes_of(trigger)) {
    const std::optional<Vec3> apex =
        apex_offset ? std::optional(bounds_of(shape).centre() + *apex_offset) : std::nullopt;
    scene_.volumes.push_back(
        {name_of_part(trigger, part++), VolumeKind::Pad, std::move(shape), "class " + trigger.kind(), launch, apex});
  }
}

void BspScene::add_pad(const BspEntity& entity) {
  const std::vector<const BspEntity*> targets = targets_of(entity);
  if (targets.empty()) {
    scene_.notes.push_back(fmt::format("{} throws nobody, because its target does not exist", entity.name()));
    return;
  }
  add_push(entity, {}, targets.front()->triple("origin") - bounds_of(shapes_of(entity)).centre());
}

void BspScene::add_teleport(const BspEntity& trigger, const BspEntity& sender) {
  const std::vector<const BspEntity*> exits = targets_of(sender);
  if (exits.empty())
    scene_.notes.push_back(fmt::format("{} leads nowhere, because its target does not exist", sender.name()));
  if (exits.empty() || !rules_.teleporters) return;
  if (exits.size() > 1)
    scene_.notes.push_back(
        fmt::format("{} picks one of {} exits by chance; only the first is taken", sender.name(), exits.size()));
  const BspEntity& exit = *exits.front();
  std::size_t part = 0;
  for (Shape& zone : shapes_of(trigger)) {
    const std::string name = name_of_part(trigger, part++);
    const Vec3 middle = bounds_of(zone).centre();
    scene_.markers.push_back({.name = name,
                              .kind = MarkerKind::Link,
                              .position = middle,
                              .id = name,
                              .one_way = true,
                              .rule = "class " + trigger.kind(),
                              .zone = std::move(zone)});
    scene_.markers.push_back({.name = name + "_exit",
                              .kind = MarkerKind::Link,
                              .position = exit.triple("origin") - quake_origin_units + exit_lift_units,
                              .id = name,
                              .far_end = true,
                              .rule = "class " + exit.kind(),
                              .launch = exit.direction() * exit_speed_units_s});
  }
}

void BspScene::add_teleporter(const BspEntity& entity) {
  if (!entity.has_flag(for_spectators)) add_teleport(entity, entity);
}

// A `trigger_multiple` acts as the first of its targets that moves or kills a player.
void BspScene::add_trigger(const BspEntity& entity) {
  for (const BspEntity* target : targets_of(entity)) {
    if (target->kind() == "target_kill") return add_hurt(entity);
    if (target->kind() == "target_teleporter") return add_teleport(entity, *target);
    if (target->kind() != "target_push") continue;
    const std::vector<const BspEntity*> aims = targets_of(*target);
    if (aims.empty()) return add_push(entity, target->direction() * target->number("speed", default_push_units_s), {});
    return add_push(entity, {}, aims.front()->triple("origin") - target->triple("origin"));
  }
}

}  // namespace levelproof
