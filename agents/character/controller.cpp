#include "agents/character/controller.h"

#include "agents/character/game_controller.h"
#include "agents/character/kinematic_controller.h"
#include "sim/collision/one_way.h"

namespace levelproof {
namespace {

constexpr double sunken_spawn_m = 0.05;
constexpr int max_settling_ticks = 1200;

// The heights of the feet that solids, movers at that tick and one-way platforms block there, from the bottom up.
std::vector<BlockedHeights> column_at(const CharacterController& controller, const Vec3& point, int tick) {
  const Body& body = controller.body();
  const Capsule capsule = capsule_of(body);
  std::vector<const Triangle*> triangles;
  const Box shaft = Box{point, point}.grown({body.radius, infinity, body.radius});
  controller.world().gather(shaft, controller.world_state(), triangles);
  std::vector<Triangle> moving;
  for (const MovingSolid& mover : controller.world().movers()) {
    if (mover.swept_bounds().overlaps(shaft)) mover.gather(shaft.clipped_to(mover.swept_bounds()), tick, moving);
  }
  for (const Triangle& triangle : moving) triangles.push_back(&triangle);
  std::vector<BlockedHeights> column;
  for (const Triangle* triangle : triangles) {
    const BlockedHeights blocked = resting_heights(*triangle, capsule, point.x, point.z);
    if (blocked.any()) column.push_back(blocked);
  }
  triangles.clear();
  controller.world().gather_one_way(shaft, triangles);
  for (const Triangle* top : triangles) {
    const std::optional<double> height = height_on(*top, body, point);
    if (height && *height <= point.y + body.step) column.push_back({*height, *height, {}, false});
  }
  std::ranges::sort(column, {}, &BlockedHeights::low);
  return column;
}

}  // namespace

Vec3 teleporter_exit(const Launcher& teleporter, const Body& body, Surroundings& surroundings) {
  const Capsule capsule = capsule_of(body);
  Vec3 feet = *teleporter.exit;
  const double highest = feet.y + body.height / 2;
  std::vector<BlockedHeights> column;
  const Box box = capsule.bounds_at(feet).grown({0, body.height / 2, 0});
  for (const NearSolid* solid : surroundings.near(box)) {
    const Triangle* triangle = solid->triangle;
    if (!triangle->kills) column.push_back(resting_heights(*triangle, capsule, feet.x, feet.z));
  }
  std::ranges::sort(column, {}, &BlockedHeights::low);
  for (const BlockedHeights& blocked : column) {
    if (blocked.low < feet.y && blocked.high > feet.y && blocked.high <= highest) feet.y = blocked.high;
  }
  return feet;
}

CharacterController::CharacterController(const World& world, WorldState state, const Body& body)
    : body_(body),
      is_built_in_(!world.player_controllers() || !world.player_controllers()->is_for(body)),
      surroundings_(std::make_unique<Surroundings>(world, std::move(state), capsule_of(body))) {
  if (is_built_in_) {
    stepper_ = std::make_unique<KinematicController>(body_, *surroundings_);
  } else {
    stepper_ = std::make_unique<GameController>(body_, *surroundings_);
  }
}

// Whether one triangle blocks the feet from `lowest` to a step above the point. Most of a column need not be gathered.
bool CharacterController::is_walled_in(const Vec3& point, double lowest) {
  const Capsule capsule = capsule_of(body_);
  const Box box = capsule.bounds_at(point);
  return std::ranges::any_of(without_movers().near(box), [&](const NearSolid* solid) {
    if (!solid->triangle->bounds.overlaps(box)) return false;
    const BlockedHeights blocked = resting_heights(*solid->triangle, capsule, point.x, point.z);
    return blocked.low < lowest && blocked.high > point.y + body_.step + height_tolerance_m;
  });
}

std::optional<BodyState> CharacterController::settle(const Vec3& point, double lowest, int time) {
  const Capsule capsule = capsule_of(body_);
  if (std::isfinite(lowest) && is_walled_in(point, lowest)) return std::nullopt;
  std::vector<BlockedHeights> column = column_at(*this, point, time);

  // The free stretch that the point is in. The point may be at the body's middle or its eyes.
  double floor = -infinity;
  std::optional<double> start;
  bool is_over_floor = false;
  column.push_back({infinity, infinity, {}, false});
  for (const BlockedHeights& blocked : column) {
    const bool holds_point =
        floor <= point.y + body_.step + height_tolerance_m && point.y < blocked.low + capsule.height;
    // A spawn sinks a little into a floor, but one that is further under a thin roof, with a floor below, is indoors.
    const bool is_indoors = start && is_over_floor && floor > point.y + sunken_spawn_m;
    if (blocked.low >= floor && holds_point && !is_indoors) {
      is_over_floor = std::isfinite(floor) && point.y - floor <= body_.height + body_.step;
      start = std::isfinite(floor) ? floor : std::min(point.y, blocked.low);
    }
    floor = std::max(floor, blocked.high);
  }
  if (!start) return std::nullopt;

  BodyState state{.feet = {point.x, *start, point.z}, .ground = *start};
  const Vec3 middle = state.feet + up(capsule.height / 2);
  if (world().inside_solid(middle, world_state())) return std::nullopt;
  if (world().inside_kill_volume(middle)) state.fate = Fate::Killed;
  const auto is_under_way = [&] { return state.is_alive() && !state.is_standing() && state.feet.y >= lowest; };
  for (int tick = 0; tick < max_settling_ticks && is_under_way(); ++tick) {
    // Each step ends at that time.
    state.tick = world().movers().empty() ? 0 : time - 1;
    state = step(state, coasting(state));
  }
  state.damage = 0;
  return state;
}

}  // namespace levelproof
