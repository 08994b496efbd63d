// Imports Quake 3's lifts, platforms and what turns, as movers. Bots ride none, so for them each platform also has a
// floor at each of its stops, with a link from each stop to the next.
#include <fmt/core.h>

#include <set>

#include "core/input_limits.h"
#include "formats/quake/bsp_scene.h"
#include "level/mesh/topology.h"
#include "level/motion.h"
#include "level/naming/naming.h"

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
constexpr double plat_speed_units_s = 200;
constexpr double train_speed_units_s = 100;
constexpr double bob_period_s = 4;
constexpr double turning_speed_deg_s = 100;
constexpr double pendulum_swing_deg = 30;
constexpr double shortest_pendulum_units = 8;
constexpr int keyframes_per_swing = 48;
// What waits to be called goes to and fro, and rests this long at each end.
constexpr double called_rest_s = 2;
// What takes less or more for a round stands still.
constexpr double shortest_round_s = 0.001;
constexpr double longest_round_s = 3600;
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
  const Marker end{.kind = MarkerKind::Link, .id = name, .rule = rule, .is_for_bots = true};
  std::array ends{end, end};
  std::tie(ends[0].name, ends[0].position) = std::pair(name + "_a", a);
  std::tie(ends[1].name, ends[1].position, ends[1].far_end) = std::tuple(name + "_b", b, true);
  return ends;
}

// One round of a sine wave, which is `phase` of a round late. `pose_at` takes its value, from -1 to 1.
template <typename PoseAt>
std::vector<Mover::Keyframe> swing_of(double period, double phase, const PoseAt& pose_at) {
  std::vector<Mover::Keyframe> keys;
  for (int key = 0; key <= keyframes_per_swing; ++key) {
    const double share = 1.0 * key / keyframes_per_swing;
    keys.push_back(pose_at(std::sin(2 * std::numbers::pi * (share - std::remainder(phase, 1)))));
    keys.back().time = share * period;
  }
  return keys;
}

// The game's angles are the pitch, the yaw and the roll.
Turn turn_by(const Vec3& angles) {
  return turn_after(turn_about({0, 0, 1}, angles.y),
                    turn_after(turn_about({0, 1, 0}, angles.x), turn_about({1, 0, 0}, angles.z)));
}

// A corner says how long the train waits there, and how fast it leaves.
std::vector<Mover::Keyframe> round_of(const BspEntity& train, const std::vector<const BspEntity*>& corners) {
  std::vector<Mover::Keyframe> keys(1);
  const auto go = [&](const Vec3& offset, double seconds) {
    keys.push_back({keys.back().time + std::max(shortest_round_s, seconds), offset});
  };
  for (std::size_t i = 0; i < corners.size(); ++i) {
    const BspEntity& corner = *corners[i];
    const double own = train.number("speed") != 0 ? train.number("speed") : train_speed_units_s;
    const double speed = std::max(1.0, corner.number("speed") != 0 ? corner.number("speed") : own);
    const Vec3 from = keys.back().offset;
    const Vec3 to = corners[(i + 1) % corners.size()]->triple("origin") - corners.front()->triple("origin");
    if (corner.number("wait") > 0) go(from, corner.number("wait"));
    go(to, distance(from, to) / speed);
  }
  return keys;
}

}  // namespace

// The stops are offsets from where the entity is modelled. Those from `first_deck` on get a floor.
void BspScene::add_stops(const BspEntity& entity, const std::vector<Vec3>& stops, std::size_t first_deck) {
  const Deck deck = deck_of(shapes_of(entity, true));
  for (std::size_t i = 0; i < stops.size() && !deck.shape.triangles.empty(); ++i) {
    const std::string name = fmt::format("{}_stop_{}", entity.name(), i + 1);
    if (i >= first_deck) {
      const int floor = add_clip(name, moved(deck.shape, stops[i]), "stop of a mover, for bots", false);
      scene_.meshes[floor].category = mover_stop_category;
    }
    if (i == 0) continue;
    std::ranges::move(link_between(deck.middle + stops[i - 1], deck.middle + stops[i], name, "class " + entity.kind()),
                      std::back_inserter(scene_.markers));
  }
}

// It moves the meshes from `first_mesh` on. Returns whether it does. The game shifts a rider, and leaves its velocity
// alone.
bool BspScene::add_mover(const BspEntity& entity, std::size_t first_mesh, std::vector<Mover::Keyframe> keyframes) {
  const double period = keyframes.empty() ? 0 : keyframes.back().time;
  if (!rules_.movers || first_mesh == scene_.meshes.size() || !(period >= shortest_round_s)) return false;
  if (period > longest_round_s) {
    scene_.notes.push_back(
        fmt::format("{} takes over an hour for a round, and is taken to stand still", entity.name()));
    return false;
  }
  for (Mesh& mesh : std::span(scene_.meshes).subspan(first_mesh)) mesh.mover = static_cast<int>(scene_.movers.size());
  scene_.movers.push_back(
      {entity.name(), entity.triple("origin"), std::move(keyframes), "class " + entity.kind(), false});
  return true;
}

// One that travels no more than a step counts as static.
void BspScene::add_called_mover(const BspEntity& entity, std::size_t first_mesh, const CalledMotion& motion) {
  if (distance(motion.from, motion.to) <= quake_step_units) return;
  const double speed = entity.number("speed") > 0 ? entity.number("speed") : motion.default_speed;
  std::vector<Mover::Keyframe> keyframes = there_and_back({motion.to - motion.from}, speed, called_rest_s);
  // A door's meshes are where it is modelled, even if it starts open.
  const bool is_door = entity.kind() == "func_door";
  for (Mover::Keyframe& key : keyframes) key.offset += is_door ? motion.from : Vec3{};
  if (!add_mover(entity, first_mesh, std::move(keyframes))) return;
  Ride& ride = rides_.emplace_back(Ride{&entity, motion.from, {}});
  for (auto mesh = static_cast<int>(first_mesh); mesh < std::ssize(scene_.meshes); ++mesh) {
    if (scene_.meshes[mesh].surface.stops_bodies) ride.meshes.push_back(mesh);
  }
  add_stops(entity, {motion.from, motion.to}, is_door ? 0 : 1);
}

// A `func_plat` is modelled at the top of its travel, and waits at the bottom.
void BspScene::add_lift(const BspEntity& entity) {
  const Vec3 bottom{0, 0, -entity.number("height", travel_of(entity, {0, 0, 1}, plat_lip_units).z)};
  const std::size_t first_mesh = scene_.meshes.size();
  add_model(entity, bottom);
  if (wiring_.causes_of(entity).empty()) return note_never_fired(entity);
  add_called_mover(entity, first_mesh, {bottom, {}, plat_speed_units_s});
}

// Its meshes are at one end of its course, where its first stop is.
void BspScene::add_bobbing(const BspEntity& entity) {
  const BspModel* model = model_of(entity);
  if (model == nullptr) return;
  const Vec3 axis = entity.has_flag(bobs_along_x)   ? Vec3{1, 0, 0}
                    : entity.has_flag(bobs_along_y) ? Vec3{0, 1, 0}
                                                    : Vec3{0, 0, 1};
  const double height = entity.number("height", default_bob_units);
  const Vec3 swing = axis * std::abs(height);
  const std::size_t first_mesh = scene_.meshes.size();
  add_model(*model, {.offset = entity.triple("origin"), .owner = &entity, .carry = -swing, .is_moving = true}, -1);
  const auto pose_at = [&](double sine) { return Mover::Keyframe{.offset = swing + axis * (height * sine)}; };
  if (2 * length(swing) <= quake_step_units ||
      !add_mover(entity, first_mesh,
                 swing_of(std::abs(entity.number("speed", bob_period_s)), entity.number("phase"), pose_at)))
    return;
  // A horizontal mover can be left or landed on anywhere. Stops one deck length apart approximate that.
  const double deck = std::max(min_stop_spacing_units, dot(model_bounds_of(entity).size(), axis));
  const int each_way = axis.z > 0 ? 0 : static_cast<int>(std::min(std::ceil(length(swing) / deck), max_stops_each_way));
  std::vector stops{-swing};
  for (int stop = 1 - each_way; stop < each_way; ++stop) stops.push_back(swing * stop / each_way);
  stops.push_back(swing);
  add_stops(entity, stops, 1);
}

// The game deletes a train with no target. One whose corners make no loop never starts, and has its origin at zero.
void BspScene::add_train(const BspEntity& entity) {
  if (!entity.has("target")) return;
  std::vector<const BspEntity*> corners;
  std::set<const BspEntity*> seen;
  for (const BspEntity* last = &entity;; last = corners.back()) {
    require_within(instance_limit, ++parts_);
    const std::vector<const BspEntity*>& targets = wiring_.targets_of(*last);
    const auto next = std::ranges::find(targets, "path_corner", &BspEntity::kind);
    if (next == targets.end()) {
      scene_.notes.push_back(
          fmt::format("{} never moves, because {} leads to no path_corner", entity.name(), last->name()));
      add_model(entity, -entity.triple("origin"));
      return;
    }
    if (!seen.insert(*next).second) break;
    corners.push_back(*next);
  }
  std::vector<Vec3> stops;
  stops.reserve(corners.size());
  for (const BspEntity* corner : corners) stops.push_back(corner->triple("origin") - entity.triple("origin"));
  const std::size_t first_mesh = scene_.meshes.size();
  add_model(entity, stops.front());
  const auto is_far = [&](const Vec3& stop) { return distance(stop, stops.front()) > quake_step_units; };
  if (std::ranges::none_of(stops, is_far) || !add_mover(entity, first_mesh, round_of(entity, corners))) return;
  stops.resize(std::min(stops.size(), max_train_stops));
  add_stops(entity, stops, 1);
}

void BspScene::add_rotating(const BspEntity& entity) {
  const BspModel* model = model_of(entity);
  if (model == nullptr) return;
  const std::size_t first_mesh = scene_.meshes.size();
  add_model(*model, {.offset = entity.triple("origin"), .owner = &entity, .is_moving = true}, -1);
  const Vec3 axis = entity.has_flag(turns_about_x)   ? Vec3{1, 0, 0}
                    : entity.has_flag(turns_about_y) ? Vec3{0, 1, 0}
                                                     : Vec3{0, 0, 1};
  const double speed = entity.number("speed") != 0 ? entity.number("speed") : turning_speed_deg_s;
  std::vector<Mover::Keyframe> keyframes;
  for (const double angle : {0, 90, 180, 270, 360})
    keyframes.push_back({angle / std::abs(speed), {}, turn_about(axis, std::copysign(angle, speed))});
  add_mover(entity, first_mesh, std::move(keyframes));
}

// It swings as a rod does that is as long as its model reaches below its origin.
void BspScene::add_pendulum(const BspEntity& entity) {
  const BspModel* model = model_of(entity);
  if (model == nullptr) return;
  const std::size_t first_mesh = scene_.meshes.size();
  add_model(*model, {.offset = entity.triple("origin"), .owner = &entity, .is_moving = true}, -1);
  const double rod = std::max(shortest_pendulum_units, std::abs(model_bounds_of(entity).min.z -
                                                                quake_model_margin_units - entity.triple("origin").z));
  const double gravity = scene_.gravity ? *scene_.gravity * quake_units_per_metre : quake_gravity_units_s2;
  const auto pose_at = [&](double sine) {
    const double roll = entity.number("speed", pendulum_swing_deg) * sine;
    return Mover::Keyframe{.rotation = turn_by(entity.triple("angles") + Vec3{0, 0, roll})};
  };
  add_mover(entity, first_mesh,
            swing_of(2 * std::numbers::pi * std::sqrt(3 * rod / gravity), entity.number("phase"), pose_at));
}

bool BspScene::is_started_from_aboard(const Ride& ride) {
  const Deck deck = deck_of(shapes_of(*ride.entity, true));
  const Box aboard = bounds_of(moved(deck.shape, ride.start)).grown(boarding_range_units);
  return std::ranges::any_of(wiring_.causes_of(*ride.entity), [&](const BspFiring& cause) {
    return is_automatic(*cause.source) || &wiring_.leader_of(*cause.source) == &wiring_.leader_of(*ride.entity) ||
           std::ranges::any_of(zones_of(*cause.source),
                               [&](const Shape& zone) { return bounds_of(zone).overlaps(aboard); });
  });
}

// In the other reading, a lift that is fired from afar stays where it starts. One that is a door only opens.
void BspScene::add_ride_guesses() {
  for (const Ride& ride : rides_) {
    if (is_started_from_aboard(ride)) continue;
    Guess guess =
        guess_about(*ride.entity, "is started from afar, so it may leave without the player; put a trigger on it");
    guess.meshes = ride.meshes;
    if (ride.entity->kind() != "func_door")
      std::ranges::copy(add_clips(*ride.entity, ride.start, "at rest", false), std::back_inserter(guess.meshes));
    scene_.guesses.push_back(std::move(guess));
  }
}

}  // namespace levelproof
