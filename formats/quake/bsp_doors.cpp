// Imports Quake 3's doors and buttons, which slide between two places. Mappers make lifts and bridges of them too.
#include <fmt/core.h>

#include "formats/quake/bsp_scene.h"
#include "formats/quake/bsp_shapes.h"

namespace levelproof {
namespace {

constexpr unsigned starts_open = 1;
constexpr double door_lip_units = 8;
constexpr double button_lip_units = 4;
constexpr double door_speed_units_s = 400;
constexpr double button_speed_units_s = 40;
constexpr double door_wait_s = 2;
// A door that waits this long is as good as open for ever.
constexpr double lasting_wait_s = 60;
// What is this wide each way can carry the player.
constexpr double min_deck_units = 48;
constexpr double player_width_units = 30;
constexpr double player_height_units = 56;
// Until a bridge is out, a door this high stands on it.
constexpr double bridge_bar_units = 128;

// The seconds from when it is fired until it is back where it started. A `wait` of -1 is for ever.
double open_time_of(const BspEntity& door, const Vec3& travel) {
  const double wait = door.number("wait") == 0 ? door_wait_s : door.number("wait");
  const double speed = door.number("speed") > 0 ? door.number("speed") : door_speed_units_s;
  return wait == -1 || wait >= lasting_wait_s ? infinity : std::max(0.0, wait) + 2 * length(travel) / speed;
}

bool is_wide(const Box& bounds) { return std::min(bounds.size().x, bounds.size().y) >= min_deck_units; }

// A door is passed where it is thinnest.
Vec3 axis_through(const Box& door) {
  const Vec3 size = door.size();
  return size.z < std::min(size.x, size.y) ? Vec3{0, 0, 1} : size.x < size.y ? Vec3{1, 0, 0} : Vec3{0, 1, 0};
}

bool is_upright(const Vec3& travel) {
  return std::abs(travel.z) > quake_step_units && std::hypot(travel.x, travel.y) < 1;
}

}  // namespace

// A mover travels its own length, less its lip.
Vec3 BspScene::travel_of(const BspEntity& entity, const Vec3& heading, double default_lip) {
  const Box bounds = model_bounds_of(entity);
  if (bounds.empty()) return {};
  const Vec3 along{std::abs(heading.x), std::abs(heading.y), std::abs(heading.z)};
  return heading * (dot(along, bounds.grown(quake_model_margin_units).size()) - entity.number("lip", default_lip));
}

void BspScene::note_never_fired(const BspEntity& entity) {
  scene_.notes.push_back(fmt::format("{} never moves: it waits for '{}', which nothing fires", entity.name(),
                                     wiring_.leader_of(entity).text("targetname")));
}

int BspScene::add_door_marker(const BspEntity& entity) {
  scene_.markers.push_back({.name = entity.name(),
                            .kind = MarkerKind::Door,
                            .position = position_of(entity),
                            .rule = "class func_door",
                            .is_keyless = true});
  return static_cast<int>(scene_.markers.size()) - 1;
}

// What a brush fills at both ends of its travel, it fills all the time.
void BspScene::add_lip(const BspEntity& entity, const Vec3& travel) {
  std::size_t part = 0;
  for (const BspBrush& brush : model_of(entity)->brushes) {
    if (!bsp_.shaders[brush.shader].is(BspShader::solid | BspShader::player_clip)) continue;
    BspBrush lip = brush;
    for (Plane& plane : lip.planes) plane.offset += std::min(0.0, dot(plane.normal, travel));
    Shape shape = moved(brush_shape(lip), entity.triple("origin"));
    if (!shape.triangles.empty()) add_clip(name_of_part(entity.name() + " (lip)", part++), std::move(shape), "lip");
  }
}

// Items land on it where it starts.
std::vector<int> BspScene::add_leaf(const BspEntity& entity, const Vec3& start, int marker) {
  return add_model(*model_of(entity), {.offset = entity.triple("origin") + start, .owner = &entity, .carry = -start},
                   marker);
}

// It is a mover, and to bots a door. If it must be fired, a copy of it stays shut until then.
void BspScene::add_lifting_door(const BspEntity& entity, const Vec3& travel) {
  const int marker = add_door_marker(entity);
  const Vec3 start = entity.has_flag(starts_open) ? travel : Vec3{};
  const std::size_t first_mesh = scene_.meshes.size();
  add_leaf(entity, start, marker);
  add_called_mover(entity, first_mesh, {start, travel - start, door_speed_units_s});
  add_lip(entity, travel);
  if (entity.has_flag(starts_open) || !wiring_.is_named(entity)) return;
  const std::vector<int> shut = add_clips(entity, {}, "shut", true);
  for (const int mesh : shut) scene_.meshes[mesh].door = marker;
  if (!shut.empty()) remote_doors_.push_back({&entity, marker, shut, infinity, axis_through(model_bounds_of(entity))});
}

// The level model's door vanishes as it opens, so this one is also solid where it slides to.
void BspScene::add_sliding_door(const BspEntity& entity, const Vec3& travel) {
  const int marker = add_door_marker(entity);
  const std::vector<int> meshes = add_leaf(entity, {}, marker);
  add_lip(entity, travel);
  const Vec3 across = axis_through(model_bounds_of(entity));
  // It does not matter when a door shuts if it never lets anybody by.
  const bool makes_way = length(travel - across * dot(travel, across)) >= player_width_units;
  const double open_time = makes_way ? open_time_of(wiring_.leader_of(entity), travel) : infinity;
  if (!meshes.empty()) remote_doors_.push_back({&entity, marker, meshes, open_time, across});
  Guess guess = guess_about(entity, "is solid where it opens to, but is not always there; let it slide into a wall");
  guess.meshes = add_clips(entity, travel, "open", true);
  // Most doors slide into a wall, where they are in nobody's way.
  const Vec3 middle = position_of(entity) + travel;
  if (solids_.trace(middle, middle, {}, &entity).started == nullptr) scene_.easings.push_back(std::move(guess));
}

// A door that starts open shuts when it is fired. A player who has the choice leaves it open.
void BspScene::add_open_door(const BspEntity& entity, const Vec3& travel) {
  Guess moving = guess_about(entity, "is solid where it starts, but moves out of the way; let it start in a wall");
  moving.meshes = add_model(entity, travel);
  add_lip(entity, travel);
  scene_.easings.push_back(std::move(moving));
  const bool is_shut_unasked = std::ranges::any_of(wiring_.causes_of(entity), [&](const BspFiring& cause) {
    if (is_shot(*cause.source) || cause.source->kind() == "func_button") return false;
    // Its own trigger lies where it starts.
    return cause.source != &entity || travel.z <= player_height_units;
  });
  if (!is_shut_unasked) return;
  Guess shut = guess_about(entity, "starts open, and may shut before the player is through; fire it from a button");
  shut.meshes = add_clips(entity, {}, "shut", false);
  scene_.guesses.push_back(std::move(shut));
}

// A floor cannot appear in the level model, so the bridge is always there, and is barred until it has been fired.
void BspScene::add_bridge(const BspEntity& entity, const Vec3& travel) {
  const BspSolids::Solid placed{.offset = entity.triple("origin") + travel, .owner = &entity, .carry = -travel};
  if (!rules_.movers) {
    add_model(entity, travel);
    return;
  }
  Guess guess =
      guess_about(entity, "is played as a bridge that is out, and barred until it is fired; make it a func_static");
  guess.meshes = add_model(*model_of(entity), placed, -1);
  add_clips(entity, travel, "open", true);
  Box bar = model_bounds_of(entity);
  bar.min.z = bar.max.z;
  bar.max.z += bridge_bar_units;
  const int marker = add_door_marker(entity);
  const int mesh = add_clip(entity.name(), box_shape(bar), "bar on a bridge");
  scene_.meshes[mesh].door = marker;
  const Vec3 along = bar.size().x >= bar.size().y ? Vec3{1, 0, 0} : Vec3{0, 1, 0};
  remote_doors_.push_back(
      {&entity, marker, {mesh}, open_time_of(wiring_.leader_of(entity), travel), along, guess.meshes});
  guess.meshes.push_back(mesh);
  scene_.easings.push_back(std::move(guess));
}

void BspScene::add_door(const BspEntity& entity) {
  const Box bounds = model_bounds_of(entity);
  if (bounds.empty()) return add_static(entity);
  const Vec3 travel = travel_of(entity, entity.direction(), door_lip_units);
  const bool is_reversed = entity.has_flag(starts_open);
  const std::vector<BspFiring>& causes = wiring_.causes_of(entity);
  const auto is_at_start = [](const BspFiring& cause) { return cause.source->kind() == "trigger_always"; };
  const bool stays = open_time_of(wiring_.leader_of(entity), travel) == infinity;
  if (stays && std::ranges::any_of(causes, is_at_start)) {
    add_model(entity, is_reversed ? Vec3{} : travel);
  } else if (std::ranges::all_of(causes, is_at_start)) {
    add_model(entity, is_reversed ? travel : Vec3{});
    if (causes.empty()) note_never_fired(entity);
  } else if (is_wide(bounds) && is_upright(travel)) {
    add_lifting_door(entity, travel);
  } else if (!is_reversed) {
    add_sliding_door(entity, travel);
  } else if (is_wide(bounds) && bounds.size().z < min_deck_units) {
    add_bridge(entity, travel);
  } else {
    add_open_door(entity, travel);
  }
}

// Most buttons only sink into their wall. A large one is a lift, or a door.
void BspScene::add_button(const BspEntity& entity) {
  const Vec3 travel = travel_of(entity, entity.direction(), button_lip_units);
  const std::size_t first_mesh = scene_.meshes.size();
  const std::vector<int> meshes = add_model(entity);
  if (meshes.empty() || length(travel) <= quake_step_units) return;
  if (is_wide(model_bounds_of(entity)) && is_upright(travel))
    return add_called_mover(entity, first_mesh, {{}, travel, button_speed_units_s});
  Guess guess = guess_about(entity, "is solid where it starts, but moves out of the way; make it a func_door");
  guess.meshes = meshes;
  scene_.easings.push_back(std::move(guess));
}

}  // namespace levelproof
