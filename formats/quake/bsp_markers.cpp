// Turns a Quake 3 map's spawns, items and flags into markers. Items drop to the floor, or are deleted, as in the game.
#include <fmt/core.h>

#include "core/text.h"
#include "formats/quake/bsp_scene.h"

namespace levelproof {
namespace {

constexpr unsigned suspended = 1;
constexpr Vec3 item_half_size_units{15, 15, 15};
constexpr Vec3 longest_drop_units{0, 0, 4096};
// An item is taken when the player's origin is from -50 to 44 units from it along x, and within 36 along y and z. This
// is what the player's box, 30 wide and from 24 below its origin to 32 above, then overlaps.
constexpr Box pickup_units{{-35, -21, -4}, {29, 21, 12}};

// "health" for `item_health_large`, "weapon" for `weapon_railgun`.
std::string item_kind_of(const std::string& kind) {
  const std::vector<std::string_view> words = split(kind, "_");
  if (words.front() == "team") return "flag";
  return std::string(words.front() == "item" && words.size() > 1 ? words[1] : words.front());
}

// How far the item would have to move along an axis to be clear of the solid's bounds.
double depth_in(const BspSolids::Solid& solid, const Vec3& origin) {
  const Box room = solid.bounds.grown(item_half_size_units);
  const Vec3 up_to = room.max - origin;
  const Vec3 down_to = origin - room.min;
  return std::max(0.0, std::min({up_to.x, up_to.y, up_to.z, down_to.x, down_to.y, down_to.z}));
}

}  // namespace

// A spawn that fires a teleporter is at that one's exit.
void BspScene::add_spawn(const BspEntity& entity) {
  const BspEntity* place = &entity;
  for (const BspFiring& firing : wiring_.effects_of(entity)) {
    const std::vector<const BspEntity*>& exits = wiring_.targets_of(*firing.fired);
    if (rules_.teleporters && firing.fired->kind() == "target_teleporter" && !exits.empty()) place = exits.front();
  }
  // Both teams use a free spawn. That matters only where the map treats them differently.
  const bool is_shared = team_of(entity).empty() && wiring_.tells_teams_apart();
  for (const std::string& team : is_shared ? std::vector<std::string>{"red", "blue"} : std::vector{team_of(entity)}) {
    // The game picks among the spawns of one class at a time, so each class has its own ID.
    scene_.markers.push_back({.name = name_of_part(entity.name(), names_used_[entity.index]++),
                              .kind = MarkerKind::Spawn,
                              .position = place->triple("origin"),
                              .team = team,
                              .id = team_of(entity).empty() ? team : entity.kind(),
                              .rule = "class " + entity.kind()});
  }
}

// An item that lands on a mover goes with it.
Vec3 BspScene::resting_place_of(const BspEntity& item) {
  const Vec3 origin = item.triple("origin");
  if (item.has_flag(suspended)) return origin;
  const BspSolids::Trace fall = solids_.trace(origin, origin - longest_drop_units, item_half_size_units);
  const Vec3 on_brush = origin - longest_drop_units * fall.share;
  const double on_patch = solids_.patch_under(origin, item_half_size_units.x) + item_half_size_units.z;
  if (on_patch > on_brush.z) return {origin.x, origin.y, std::min(origin.z, on_patch)};
  return fall.met != nullptr ? on_brush + fall.met->carry : on_brush;
}

Shape BspScene::pickup_zone_of(const BspEntity& item) { return moved(box_shape(pickup_units), resting_place_of(item)); }

// Why no player ever finds the item, and what to do about it. Empty if it is there.
std::string BspScene::why_lost(const BspEntity& item) {
  const Vec3 origin = item.triple("origin");
  const BspSolids::Solid* solid =
      item.has_flag(suspended) ? nullptr : solids_.trace(origin, origin, item_half_size_units).started;
  if (solid != nullptr) {
    return fmt::format(
        "is deleted by the game, because its box of 30 units starts in {}brush_{}; move it up to {} units clear",
        solid->owner != nullptr ? solid->owner->name() + "/" : "", solid->brush->index,
        format_number(std::floor(depth_in(*solid, origin)) + 1));
  }
  if (wiring_.is_named(item) && wiring_.causes_of(wiring_.leader_of(item)).empty())
    return "never appears, because it waits to be fired and nothing fires it; take away its targetname";
  return "";
}

void BspScene::add_item(const BspEntity& entity) {
  if (std::string why = why_lost(entity); !why.empty()) {
    lost_items_.emplace_back(&entity, std::move(why));
    return;
  }
  const std::string team = team_of(entity);
  if (!is_stock_item(entity)) {
    Guess guess = guess_about(entity, "is of a class that only a mod would spawn; use one of the game's own");
    guess.markers = {static_cast<int>(scene_.markers.size())};
    scene_.easings.push_back(std::move(guess));
  }
  scene_.markers.push_back({.name = entity.name(),
                            .kind = team.empty() ? MarkerKind::Item : MarkerKind::Goal,
                            .position = entity.triple("origin"),
                            .team = team,
                            .rule = "class " + entity.kind(),
                            .zone = pickup_zone_of(entity),
                            .item_kind = team.empty() ? item_kind_of(entity.kind()) : ""});
  ++names_used_[entity.index];
  const auto gives_it = [](const BspFiring& cause) { return cause.is_given; };
  if (std::ranges::any_of(wiring_.causes_of(entity), gives_it))
    add_secret(scene_.markers.back(), "given by target_give");
  add_effects(entity);
}

// A match can do without an item, but not without a flag, nor with nothing at all to get.
void BspScene::report_lost_items() {
  const auto is_target = [](const Marker& m) { return m.kind == MarkerKind::Item || m.kind == MarkerKind::Goal; };
  const bool has_target = std::ranges::any_of(scene_.markers, is_target);
  for (const auto& [item, why] : lost_items_) {
    const Vec3 at = item->triple("origin");
    std::string message = fmt::format("{} at ({}, {}, {}) {}", item->name(), format_number(at.x), format_number(at.y),
                                      format_number(at.z), why);
    if (is_flag(*item) || !has_target) {
      scene_.missing_markers.push_back({"missing-marker", item->name(), at, std::move(message)});
    } else {
      scene_.notes.push_back(std::move(message));
    }
  }
}

}  // namespace levelproof
