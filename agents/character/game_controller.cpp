#include "agents/character/game_controller.h"

#include "agents/character/level_effects.h"
#include "sim/collision/one_way.h"

namespace levelproof {
namespace {

static_assert(Controller::tick == tick_s);

// A controller may float this far above what it stands on.
constexpr double hovering_m = 0.05;
constexpr double speed_slack_m_s = 0.01;

}  // namespace

std::vector<std::string_view> unknown_to_game_controller(const World& world) {
  std::vector<std::string_view> things;
  if (!world.movers().empty()) things.emplace_back("movers");
  if (world.has_one_way()) things.emplace_back("one-way platforms");
  if (!world.crates().empty()) things.emplace_back("crates to push");
  return things;
}

GameController::GameController(const Body& body, Surroundings& surroundings)
    : world_(surroundings.world()),
      body_(body),
      capsule_(capsule_of(body)),
      surroundings_(surroundings),
      pool_(world_.player_controllers()) {}

GameController::~GameController() {
  if (borrowed_.controller) pool_->give_back(std::move(borrowed_));
}

BodyState GameController::step(BodyState state, const Input& input) {
  if (!state.is_alive()) return state;
  world_.stop_flag().poll();
  const bool would_swim_or_climb = input.fly && !body_.flies && world_.zones().medium_at(body_, state.feet) != nullptr;
  if (would_swim_or_climb || surroundings_.state().loose_crate >= 0) {
    state.fate = Fate::Abandoned;
    return state;
  }
  const BodyState before = state;
  const ControllerState moved = move(before, input);
  state.feet = moved.feet;
  state.velocity = moved.velocity;
  state.memory = moved.memory;
  state.mode = moved.is_on_ground ? MovementMode::Walking : MovementMode::Falling;
  if (!world_.movers().empty()) ++state.tick;
  find_ground(before, state, input);
  if (has_fallen_out(world_, body_, state.feet)) state.fate = Fate::FellOut;
  if (meets_death(before.feet, state.feet)) state.fate = Fate::Killed;
  if (meets_the_unknown(before, state)) state.fate = Fate::Abandoned;
  if (!world_.zones().empty()) meet_zones(state, body_, surroundings_);
  count_air_moves(before, state, input);
  return state;
}

ControllerState GameController::move(const BodyState& state, Input input) {
  if (!borrowed_.controller) borrowed_ = pool_->borrow(body_, world_.solids(surroundings_.state()));
  input.fly = input.fly && body_.flies;
  // A body that is thrown faster than it runs may keep that speed.
  const double top_speed = std::max(input.buttons.sprint ? top_run_speed(body_) : body_.speed,
                                    state.is_in_air() ? length(horizontal(state.velocity)) : 0);
  input.velocity = clamp_length(input.fly ? input.velocity : horizontal(input.velocity), top_speed);
  const ControllerState moved =
      borrowed_.controller->step({state.feet, state.velocity, state.is_standing(), state.memory}, input);
  if (!is_finite(moved.feet) || !is_finite(moved.velocity))
    throw InputError("CheckOptions::controller gave a position or a velocity that is not a finite number");
  return moved;
}

// A fall counts from where the body last stood, or was held up by flying or gliding.
void GameController::find_ground(const BodyState& before, BodyState& state, const Input& input) {
  const auto sinks_no_faster_than = [&](double speed) { return state.velocity.y >= speed - speed_slack_m_s; };
  if (input.fly && body_.flies && sinks_no_faster_than(std::min({before.velocity.y, input.velocity.y, 0.0}))) {
    state.mode = MovementMode::Flying;
    state.ground = state.feet.y;
  } else if (state.mode == MovementMode::Walking) {
    const Box base = Box{state.feet, state.feet + up(body_.radius)}.grown({body_.radius, hovering_m, body_.radius});
    double least = hovering_m;
    state.ground = state.feet.y;
    surroundings_.for_each_near(capsule_.bounds_at(state.feet).grown(hovering_m), [&](const NearSolid& solid) {
      if (solid.triangle->kills || !solid.triangle->bounds.overlaps(base)) return;
      const Contact contact = nearest_contact(*solid.triangle, capsule_, state.feet);
      if (contact.normal.y < min_hold_normal_y || contact.gap >= least) return;
      least = contact.gap;
      state.ground = contact.point.y;
    });
    if (is_fatal_drop(body_, before.ground, state.ground)) state.fate = Fate::Killed;
  } else if (input.buttons.glide && std::isfinite(body_.glide_sink) && sinks_no_faster_than(-body_.glide_sink)) {
    state.ground = std::min(state.ground, state.feet.y);
  }
}

// The controller keeps its own count. This one tells the moves which buttons are still worth pressing.
void GameController::count_air_moves(const BodyState& before, BodyState& state, const Input& input) const {
  AirTime& air = state.air;
  if (!state.is_in_air()) {
    air = {};
    return;
  }
  if (input.jump && before.is_in_air() && air.coyote_ticks == 0 && air.jumps < body_.air_jumps) ++air.jumps;
  air.has_dashed = air.has_dashed || input.buttons.dash;
  const int coyote_left = before.is_standing() ? coyote_ticks(body_) : std::max(0, air.coyote_ticks - 1);
  air.coyote_ticks = static_cast<std::uint8_t>(input.jump || state.launcher >= 0 ? 0 : coyote_left);
}

bool GameController::meets_death(const Vec3& from, const Vec3& to) {
  Box swept = capsule_.bounds_at(from);
  swept.add(capsule_.bounds_at(to));
  bool is_met = false;
  surroundings_.for_each_near(swept, [&](const NearSolid& solid) {
    const Triangle& face = *solid.triangle;
    if (is_met || !face.kills || !face.bounds.overlaps(swept)) return;
    is_met = nearest_contact(face, capsule_, to).gap < 0 || sweep(face, capsule_, from, to - from).has_value();
  });
  return is_met;
}

// Whether a mover or a one-way platform would have changed the move.
bool GameController::meets_the_unknown(const BodyState& before, const BodyState& state) const {
  Box swept = capsule_.bounds_at(before.feet);
  swept.add(capsule_.bounds_at(state.feet));
  std::vector<Triangle> moving;
  for (const MovingSolid& mover : world_.movers()) mover.gather(swept.grown(height_tolerance_m), state.tick, moving);
  const auto is_touched = [&](const Triangle& face) {
    return nearest_contact(face, capsule_, state.feet).gap < height_tolerance_m ||
           sweep(face, capsule_, before.feet, state.feet - before.feet).has_value();
  };
  std::vector<const Triangle*> tops;
  world_.gather_one_way(swept.grown(height_tolerance_m), tops);
  const auto is_sunk_through = [&](const Triangle* top) {
    const std::optional<double> height = height_on(*top, body_, state.feet);
    return height && state.feet.y < *height - height_tolerance_m &&
           before.feet.y >= height_on(*top, body_, before.feet).value_or(*height) - height_tolerance_m;
  };
  return std::ranges::any_of(moving, is_touched) || std::ranges::any_of(tops, is_sunk_through);
}

}  // namespace levelproof
