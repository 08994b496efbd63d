// Imports Quake 3's doors, lifts and moving platforms. The physics world is static, so a platform becomes a floor at
// each of its stops, with a link from each stop to the next.
#include <fmt/core.h>

#include "formats/quake/bsp_scene.h"
#include "level/mesh/topology.h"

namespace levelproof {
namespace {

constexpr double default_lip_units = 8;
constexpr double default_bob_units = 32;
constexpr unsigned starts_open = 1;
constexpr unsigned bobs_along_x = 1;
constexpr unsigned bobs_along_y = 2;
// A mover that travels no more than the player's step height counts as static.
constexpr double min_travel_units = 18;
// A door that moves vertically and is this wide each way is also a lift.
constexpr double min_deck_units = 48;
constexpr double min_deck_normal_z = 0.7;
constexpr std::size_t max_train_stops = 32;
constexpr double max_stops_each_way = 8;

// The faces that can be stood on, and the middle of the largest.
struct Deck {
  Shape shape;
  Vec3 middle;
};

Deck deck_of(const std::vector<Shape>& brushes) {
  Deck deck;
  std::pair<double, double> best{0, -infinity};  // area, and height
  const std::vector<ConvexRegion> solids(brushes.begin(), brushes.end());
  for (const Shape& brush : brushes) {
    Shape top{brush.vertices};
    std::ranges::copy_if(brush.triangles, std::back_inserter(top.triangles), [&](const auto& corners) {
      const Vec3& first = brush.vertices[corners[0]];
      return normalized(cross(brush.vertices[corners[1]] - first, brush.vertices[corners[2]] - first)).z >
             min_deck_normal_z;
    });
    if (top.triangles.empty()) continue;
    const Box bounds = bounds_of(top);
    const Vec3 middle{bounds.centre().x, bounds.centre().y, bounds.max.z};
    if (std::ranges::any_of(solids, [&](const ConvexRegion& solid) { return solid.contains(middle + Vec3{0, 0, 1}); }))
      continue;
    append(deck.shape, top);
    if (const std::pair rank{std::round(area_of(top)), middle.z}; rank > best) {
      best = rank;
      deck.middle = middle;
    }
  }
  return deck;
}

}  // namespace

// The stops are offsets from the entity's `origin`. Its full model is solid at the first stop.
void BspScene::add_mover(const BspEntity& entity, const std::vector<Vec3>& stops, bool is_door) {
  const BspModel* model = model_of(entity);
  if (model == nullptr) return;
  if (!is_door) add_model(*model, entity.name(), entity.triple("origin") + stops.front(), Presence::Solid);
  const auto is_far = [&](const Vec3& stop) { return distance(stop, stops.front()) > min_travel_units; };
  if (!rules_.movers || std::ranges::none_of(stops, is_far)) return;
  const Deck deck = deck_of(shapes_of(entity, true));
  for (std::size_t i = is_door ? 0 : 1; i < stops.size() && !deck.shape.triangles.empty(); ++i) {
    const std::string name = fmt::format("{}_stop_{}", entity.name(), i + 1);
    add_mesh({.name = name,
              .shape = moved(deck.shape, stops[i]),
              .drawn = false,
              .surface = {true, false, false},
              .rule = "stop of a mover"});
    for (std::size_t end = 0; i > 0 && end < 2; ++end) {
      scene_.markers.push_back({.name = name + (end == 0 ? "_a" : "_b"),
                                .kind = MarkerKind::Link,
                                .position = deck.middle + stops[i - 1 + end],
                                .id = name,
                                .far_end = end == 1,
                                .rule = "class " + entity.kind()});
    }
  }
}

void BspScene::add_door(const BspEntity& entity) {
  const BspModel* model = model_of(entity);
  const Box bounds = bounds_of(shapes_of(entity));
  if (model == nullptr || bounds.empty()) return;
  scene_.markers.push_back({.name = entity.name(),
                            .kind = MarkerKind::Door,
                            .position = bounds.centre(),
                            .rule = "class func_door",
                            .is_keyless = true});
  add_model(*model, entity.name(), entity.triple("origin"), Presence::Solid,
            static_cast<int>(scene_.markers.size()) - 1);
  const Vec3 size = bounds.size();
  const Vec3 heading = entity.direction();
  // A slab that starts open slides out as a bridge. One that starts shut is a hatch.
  const bool is_bridge = entity.has_flag(starts_open) && size.z < min_deck_units;
  const double length = std::abs(heading.x) * size.x + std::abs(heading.y) * size.y + std::abs(heading.z) * size.z;
  if ((std::abs(heading.z) == 1 || is_bridge) && std::min(size.x, size.y) >= min_deck_units)
    add_mover(entity, {{}, heading * (length - entity.number("lip", default_lip_units))}, true);
}

// A `func_plat` is modelled at the top of its travel, and waits at the bottom.
void BspScene::add_lift(const BspEntity& entity) {
  const Box bounds = bounds_of(shapes_of(entity));
  if (bounds.empty()) return;
  add_mover(entity, {{0, 0, -entity.number("height", bounds.size().z - entity.number("lip", default_lip_units))}, {}});
}

void BspScene::add_bobbing(const BspEntity& entity) {
  const Vec3 axis = entity.has_flag(bobs_along_x)   ? Vec3{1, 0, 0}
                    : entity.has_flag(bobs_along_y) ? Vec3{0, 1, 0}
                                                    : Vec3{0, 0, 1};
  const Vec3 swing = axis * std::abs(entity.number("height", default_bob_units));
  // A horizontal mover can be left or landed on anywhere. Stops one deck length apart approximate that.
  const double deck = std::max(min_deck_units, dot(bounds_of(shapes_of(entity)).size(), axis));
  const int each_way = axis.z > 0 ? 0 : static_cast<int>(std::min(std::ceil(length(swing) / deck), max_stops_each_way));
  std::vector stops{swing * -1};
  for (int stop = 1 - each_way; stop < each_way; ++stop) stops.push_back(swing * stop / each_way);
  stops.push_back(swing);
  add_mover(entity, stops);
}

void BspScene::add_train(const BspEntity& entity) {
  std::vector<const BspEntity*> corners;
  std::vector<Vec3> stops;
  for (const BspEntity* last = &entity; stops.size() < max_train_stops; last = corners.back()) {
    const std::vector<const BspEntity*> targets = targets_of(*last);
    const auto next = std::ranges::find(targets, "path_corner", &BspEntity::kind);
    if (next == targets.end() || std::ranges::find(corners, *next) != corners.end()) break;
    corners.push_back(*next);
    stops.push_back((*next)->triple("origin") - entity.triple("origin"));
  }
  add_mover(entity, stops.empty() ? std::vector{Vec3{}} : stops);
}

}  // namespace levelproof
