// Imports Quake 3's lifts and moving platforms. The physics world is static, so a platform becomes a floor at each of
// its stops, with a link from each stop to the next. What that leaves open becomes guesses.
#include <fmt/core.h>

#include "formats/quake/bsp_scene.h"
#include "level/mesh/topology.h"

namespace levelproof {
namespace {

constexpr double plat_lip_units = 8;
constexpr double default_bob_units = 32;
constexpr unsigned bobs_along_x = 1;
constexpr unsigned bobs_along_y = 2;
constexpr unsigned turns_about_x = 4;
constexpr unsigned turns_about_y = 8;
constexpr double min_stop_spacing_units = 48;
constexpr double min_deck_normal_z = 0.7;
constexpr std::size_t max_train_stops = 32;
constexpr double max_stops_each_way = 8;
// Floors this far above each other leave room for the player between them.
constexpr double passing_spacing_units = 60;
constexpr double max_passing_stops = 16;
// A crouched player, less a unit all round.
constexpr Vec3 rider_half_size_units{14, 14, 19};
constexpr Vec3 rider_middle_units{0, 0, 20};
// A player who starts a lift from this near is on it before it has gone.
constexpr double boarding_range_units = 64;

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

std::array<Marker, 2> link_between(const Vec3& a, const Vec3& b, const std::string& name, const std::string& rule) {
  return {
      Marker{.name = name + "_a", .kind = MarkerKind::Link, .position = a, .id = name, .rule = rule},
      Marker{.name = name + "_b", .kind = MarkerKind::Link, .position = b, .id = name, .far_end = true, .rule = rule}};
}

// All the space that the shapes can pass through as they turn about an axis through the pivot. Without one, it is any.
Box space_of_turning(const std::vector<Shape>& shapes, const Vec3& pivot, const Vec3& axis) {
  Box space;
  for (const Shape& shape : shapes) {
    for (const Vec3& vertex : shape.vertices) {
      const Vec3 hub = pivot + axis * dot(vertex - pivot, axis);
      space.add(Box{hub, hub}.grown((Vec3{1, 1, 1} - axis) * distance(vertex, hub)));
    }
  }
  return space;
}

}  // namespace

// The stops are offsets from where the entity is modelled. Those from `first_deck` on get a floor.
void BspScene::add_stops(const BspEntity& entity, const std::vector<Vec3>& stops, std::size_t first_deck) {
  const Deck deck = deck_of(shapes_of(entity, true));
  if (!rules_.movers || deck.shape.triangles.empty()) return;
  Ride& ride = rides_.emplace_back(Ride{&entity, {}, {}, {}});
  Guess passing =
      guess_about(entity, "is played only at its stops, and may lead on from between them; give it a stop there");
  for (std::size_t i = 0; i < stops.size(); ++i) {
    const std::string name = fmt::format("{}_stop_{}", entity.name(), i + 1);
    ride.stops.push_back(deck.middle + stops[i]);
    if (i >= first_deck) ride.decks.push_back(add_clip(name, moved(deck.shape, stops[i]), "stop of a mover"));
    if (i == 0) continue;
    for (Marker& end : link_between(ride.stops[i - 1], ride.stops[i], name, "class " + entity.kind())) {
      ride.links.push_back(static_cast<int>(scene_.markers.size()));
      scene_.markers.push_back(std::move(end));
    }
    const double parts =
        std::min(std::floor(distance(stops[i - 1], stops[i]) / passing_spacing_units), max_passing_stops);
    for (int part = 1; part < parts; ++part) {
      const Vec3 offset = lerp(stops[i - 1], stops[i], part / parts);
      const std::string between = name_of_part(name, part);
      passing.meshes.push_back(add_clip(between, moved(deck.shape, offset), "mover between stops", false));
      std::ranges::move(link_between(ride.stops[i - 1], deck.middle + offset, between, "mover between stops"),
                        std::back_inserter(passing.other_markers));
    }
  }
  if (!passing.meshes.empty()) scene_.easings.push_back(std::move(passing));
}

// The meshes are its whole model, at the first stop. One that travels no more than a step counts as static.
void BspScene::add_mover(const BspEntity& entity, const std::vector<Vec3>& stops, const std::vector<int>& meshes) {
  const auto is_far = [&](const Vec3& stop) { return distance(stop, stops.front()) > quake_step_units; };
  if (!rules_.movers || meshes.empty() || std::ranges::none_of(stops, is_far)) return;
  Guess away = guess_about(entity, "is solid where it starts, but moves out of the way; move it off the route");
  away.meshes = meshes;
  const Deck deck = deck_of(shapes_of(entity, true));
  if (!deck.shape.triangles.empty())
    away.meshes.push_back(
        add_clip(entity.name() + "_stop_1", moved(deck.shape, stops.front()), "stop of a mover", false));
  scene_.easings.push_back(std::move(away));
  add_stops(entity, stops, 1);
}

// A `func_plat` is modelled at the top of its travel, and waits at the bottom.
void BspScene::add_lift(const BspEntity& entity) {
  const Vec3 bottom{0, 0, -entity.number("height", travel_of(entity, {0, 0, 1}, plat_lip_units).z)};
  const std::vector<int> meshes = add_model(entity, bottom);
  if (wiring_.causes_of(entity).empty()) return note_never_fired(entity);
  add_mover(entity, {bottom, {}}, meshes);
}

void BspScene::add_bobbing(const BspEntity& entity) {
  const BspModel* model = model_of(entity);
  if (model == nullptr) return;
  const Vec3 axis = entity.has_flag(bobs_along_x)   ? Vec3{1, 0, 0}
                    : entity.has_flag(bobs_along_y) ? Vec3{0, 1, 0}
                                                    : Vec3{0, 0, 1};
  const Vec3 swing = axis * std::abs(entity.number("height", default_bob_units));
  // A horizontal mover can be left or landed on anywhere. Stops one deck length apart approximate that.
  const double deck = std::max(min_stop_spacing_units, dot(model_bounds_of(entity).size(), axis));
  const int each_way = axis.z > 0 ? 0 : static_cast<int>(std::min(std::ceil(length(swing) / deck), max_stops_each_way));
  std::vector stops{swing * -1};
  for (int stop = 1 - each_way; stop < each_way; ++stop) stops.push_back(swing * stop / each_way);
  stops.push_back(swing);
  const BspSolids::Solid placed{
      .offset = entity.triple("origin"), .owner = &entity, .carry = stops.front(), .is_moving = true};
  add_mover(entity, stops, add_model(*model, placed, -1));
}

// The game deletes a train with no target. One whose corners make no loop never starts, and has its origin at zero.
void BspScene::add_train(const BspEntity& entity) {
  if (!entity.has("target")) return;
  std::vector<const BspEntity*> corners;
  std::vector<Vec3> stops;
  for (const BspEntity* last = &entity; stops.size() < max_train_stops; last = corners.back()) {
    const std::vector<const BspEntity*>& targets = wiring_.targets_of(*last);
    const auto next = std::ranges::find(targets, "path_corner", &BspEntity::kind);
    if (next == targets.end()) {
      scene_.notes.push_back(
          fmt::format("{} never moves, because {} leads to no path_corner", entity.name(), last->name()));
      stops = {-entity.triple("origin")};
      break;
    }
    if (std::ranges::find(corners, *next) != corners.end()) break;
    corners.push_back(*next);
    stops.push_back((*next)->triple("origin") - entity.triple("origin"));
  }
  add_mover(entity, stops, add_model(entity, stops.front()));
}

// A `func_rotating` or `func_pendulum` is solid as it is modelled.
void BspScene::add_turning(const BspEntity& entity) {
  const BspModel* model = model_of(entity);
  if (model == nullptr) return;
  Guess guess = guess_about(entity, "turns, which is not played; make it a func_static, or keep it off the route");
  guess.meshes = add_model(*model, {.offset = entity.triple("origin"), .owner = &entity, .is_moving = true}, -1);
  const Vec3 axis = entity.kind() == "func_pendulum" ? Vec3{entity.has("angles") ? 0.0 : 1.0, 0, 0}
                    : entity.has_flag(turns_about_x) ? Vec3{1, 0, 0}
                    : entity.has_flag(turns_about_y) ? Vec3{0, 1, 0}
                                                     : Vec3{0, 0, 1};
  std::vector<Shape> shapes;
  for (const int mesh : guess.meshes) shapes.push_back(scene_.meshes[mesh].shape);
  guess.swept = space_of_turning(shapes, entity.triple("origin"), axis);
  if (!guess.meshes.empty()) scene_.guesses.push_back(std::move(guess));
}

bool BspScene::is_started_from_aboard(const Ride& ride) {
  const std::vector<BspFiring>& causes = wiring_.causes_of(*ride.entity);
  const Box aboard = bounds_of(scene_.meshes[ride.decks.front()].shape).grown(boarding_range_units);
  const Vec3 to_first_stop = ride.stops.front() - ride.stops[ride.stops.size() - ride.decks.size()];
  const bool runs_by_itself = ride.entity->kind() == "func_train" || ride.entity->kind() == "func_bobbing";
  return runs_by_itself || std::ranges::any_of(causes, [&](const BspFiring& cause) {
           return is_automatic(*cause.source) ||
                  &wiring_.leader_of(*cause.source) == &wiring_.leader_of(*ride.entity) ||
                  std::ranges::any_of(zones_of(*cause.source), [&](const Shape& zone) {
                    return bounds_of(zone).overlaps({aboard.min + to_first_stop, aboard.max + to_first_stop});
                  });
         });
}

// A link would take the player through a ceiling, or up in a lift that has left before the player gets to it.
void BspScene::add_ride_guesses() {
  for (const Ride& ride : rides_) {
    const auto is_blocked = [&](const Vec3& from, const Vec3& to) {
      const BspSolids::Trace trace =
          solids_.trace(from + rider_middle_units, to + rider_middle_units, rider_half_size_units, ride.entity);
      return trace.met != nullptr && trace.met->owner == nullptr;
    };
    const bool is_clear = std::ranges::adjacent_find(ride.stops, is_blocked) == ride.stops.end();
    if (is_clear && (ride.stops[0].z == ride.stops[1].z || is_started_from_aboard(ride))) continue;
    Guess guess = guess_about(*ride.entity,
                              is_clear ? "is started from afar, so it may leave without the player; put a trigger on it"
                                       : "passes a solid that may sweep off or crush its rider; clear its way");
    guess.markers = ride.links;
    scene_.guesses.push_back(std::move(guess));
  }
}

}  // namespace levelproof
