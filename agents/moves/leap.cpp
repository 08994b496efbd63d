#include "agents/moves/leap.h"

namespace levelproof {
namespace {

constexpr int max_leap_ticks = 1800;
constexpr int max_glide_ticks = 12'000;
constexpr int max_ticks_to_edge = 30;
constexpr int brink_probes_per_radius = 15;
constexpr double at_bend_m = 0.05;
constexpr double missed_depth_m = 1;
// A leap is planned to end this far above the aim, and this far beyond it.
constexpr double spare_m = 0.03;
constexpr double spare_range_m = 0.2;
constexpr double ledge_reach_share = 0.85;
constexpr double late_depth_share = 0.9;

constexpr std::array leaps_with_moves{
    Leap{Round::Common, 0, Steering::Brake},
    Leap{Round::Common, 3, Steering::Overshoot},
    Leap{Round::Uncommon, 0, Steering::Brake, true, Timing::Early},
    Leap{Round::Uncommon, 0, Steering::Follow},
    Leap{Round::Uncommon, 0, Steering::Brake, false},
    Leap{Round::Rare, 3, Steering::Brake, true, Timing::Late},
    Leap{Round::Rare, 0, Steering::Follow, false, Timing::Late},
    Leap{Round::Rare, 0, Steering::Follow, true, Timing::Early},
    Leap{Round::Rare, -3, Steering::RiseFirst, true, Timing::Early},
};

// Some of the body's moves, and the body that has only those.
struct MoveSet {
  std::vector<const MoveType*> moves;
  Body body;
};

bool has_passed(const Gap::Bend& bend, const BodyState& state) {
  return horizontal_distance(bend.point, state.feet) <
             std::max(at_bend_m, length(horizontal(state.velocity)) * tick_s) &&
         state.feet.y <= bend.ceiling;
}

// On a mover no point stays where it is, so the body just runs.
void run_to_brink(InputDriver& driver, const Vec3& heading, double advance) {
  for (int tick = 0; tick * tick_s * driver.body().speed < advance; ++tick) {
    const InputDriver::Checkpoint before = driver.checkpoint();
    driver.apply({heading * driver.body().speed});
    const BodyState& state = driver.state();
    if (!driver.has_touched() && (!state.is_standing() || state.ground - state.feet.y > edge_sag(driver.body())))
      return driver.rewind(before);
  }
}

// A jump goes farthest from where the body's base has rolled about as far over the edge as it can land on one.
void run_up(InputDriver& driver, const Vec3& heading, double advance) {
  if (driver.state().carrier >= 0) return run_to_brink(driver, heading, 2 * advance);
  if (advance <= 0) {
    driver.walk_towards(driver.state().feet + heading * advance);
    return;
  }
  const double probe = driver.body().radius / brink_probes_per_radius;
  for (int i = 0; i < advance / probe; ++i) {
    const InputDriver::Checkpoint before = driver.checkpoint();
    const bool went_on = driver.walk_towards(before.state.feet + heading * probe, InputDriver::Course::Straight);
    if (went_on && driver.state().ground - driver.state().feet.y <= edge_sag(driver.body())) continue;
    if (!driver.has_touched()) driver.rewind(before);
    return;
  }
}

// s until the feet come down to that height with no further move; 0 if they never get as high.
double time_to_land(const Body& body, const BodyState& state, double height) {
  const double speed = state.velocity.y;
  Body plain = body;
  plain.glide_sink = infinity;
  const double since_apex = speed > 0 ? -speed / body.gravity : -speed / fall_gravity_of(body);
  const double depth = state.feet.y + std::abs(speed * since_apex) / 2 - height;
  return depth < 0 ? 0 : std::max(0.0, fall_time(plain, depth) - since_apex);
}

Vec3 wished_velocity(const AirRun& run, std::size_t bend) {
  const BodyState& state = run.state();
  const double thrown = length(horizontal(state.velocity));
  const double own = top_run_speed(run.body);
  const double speed = state.is_in_air() && thrown > own + height_tolerance_m ? thrown : own;
  if (run.leap.steering == Steering::Overshoot) return run.gap.heading * speed;
  const bool is_rising = run.tick == 0 || state.velocity.y > jump_speed(run.body) / 2;
  if (run.leap.steering == Steering::RiseFirst && is_rising) return {};
  return run.driver.velocity_towards(bend < run.gap.bends.size() ? run.gap.bends[bend].point : run.aim, true, speed);
}

void steer_across(AirRun& run, std::span<const MoveType* const> moves) {
  InputDriver& driver = run.driver;
  const Gap& gap = run.gap;
  std::size_t bend = run.leap.steering == Steering::Follow ? 0 : gap.bends.size();
  const double start_height = driver.state().feet.y;
  const int max_ticks = std::isfinite(slowest_fall(run.body)) ? max_glide_ticks : max_leap_ticks;
  bool has_flown = false;
  for (; run.tick < max_ticks && !driver.has_ended(); ++run.tick) {
    const BodyState& state = driver.state();
    while (bend < gap.bends.size() && has_passed(gap.bends[bend], state)) ++bend;
    if (gap.moving_aim) {
      const double seconds = state.is_in_air() ? time_to_land(run.body, state, run.aim.y) : 0;
      run.aim = gap.moving_aim(state.tick + 1 + static_cast<int>(seconds * ticks_per_second));
    }
    const Vec3 before = state.feet;
    Input input{wished_velocity(run, bend), run.tick == 0 && run.leap.jumps};
    for (const MoveType* move : moves) move->press(run, input);
    driver.apply(input);
    if (state.launcher >= 0 || (state.feet == before && state.velocity.y == 0 && has_flown)) return;

    has_flown = has_flown || state.is_in_air();
    const double out_of_reach = run.aim.y - run.body.height - missed_depth_m - run.rise_in_reserve();
    const bool has_missed = state.velocity.y < 0 && state.feet.y < out_of_reach;
    const bool has_landed =
        has_flown && state.is_standing() && (run.leap.jumps || std::abs(state.feet.y - start_height) > run.body.step);
    if (has_missed || has_landed || (state.is_standing() && run.tick > max_ticks_to_edge)) return;
  }
}

bool try_leaps_with(Leaper& leaper, const Gap& gap, Round round, std::span<const Leap> leaps, const MoveSet& set) {
  return std::ranges::any_of(leaps, [&](const Leap& leap) {
    if (leap.round != round || (leap.steering == Steering::Follow && gap.bends.empty())) return false;
    return leaper.attempt([&] {
      run_up(leaper.driver, gap.heading, leap.run_up * set.body.radius);
      AirRun run{leaper.driver, gap, leap, set.body};
      for (const MoveType* move : set.moves) {
        if (move->prepare != nullptr) move->prepare(run);
      }
      steer_across(run, set.moves);
    });
  });
}

template <typename IsKept>
MoveSet set_of(Body body, std::span<const MoveType> moves, const IsKept& is_kept) {
  std::vector<const MoveType*> kept;
  for (const MoveType& move : moves) {
    if (move.press == nullptr) continue;
    if (is_kept(move)) {
      kept.push_back(&move);
    } else if (move.remove != nullptr) {
      move.remove(body);
    }
  }
  return {std::move(kept), body};
}

// The sets that might clear the gap: each move by itself, those that lift, all that help, and all.
// A run-up is part of every one.
std::vector<MoveSet> sets_for(const Leaper& leaper, std::span<const MoveType> moves, const Gap& gap) {
  const Body& body = leaper.driver.body();
  std::vector<MoveSet> sets;
  const auto add = [&](const auto& is_kept) {
    MoveSet set = set_of(body, moves, [&](const MoveType& move) { return move.remove == nullptr || is_kept(move); });
    const bool is_new = std::ranges::none_of(sets, [&](const MoveSet& other) { return other.moves == set.moves; });
    const bool rebounds = std::ranges::any_of(set.moves, [](const MoveType* m) { return m->add_rebounds != nullptr; });
    if (!is_new || set.moves.empty()) return;
    if (rebounds || leaper.driver.state().carrier >= 0 ||
        is_in_range(body, envelope_of(set.body), leaper.driver.state().feet, gap.aim, gap.ends_in_a_touch))
      sets.push_back(std::move(set));
  };
  const auto is_of_use = [&](const MoveType& move) { return move.add_rebounds == nullptr || !gap.rebounds.empty(); };
  add([](const MoveType&) { return false; });
  for (const MoveType& only : moves) add([&](const MoveType& move) { return &move == &only && is_of_use(move); });
  add([&](const MoveType& move) { return move.describe != nullptr && !move.describe(body, Purpose::Ledge).empty(); });
  add([&](const MoveType& move) { return !move.shortens && is_of_use(move); });
  add(is_of_use);
  return sets;
}

}  // namespace

double AirRun::rise_in_reserve() const {
  const AirTime& air = state().air;
  if (body.wall_jump_height > 0 && !gap.rebounds.empty()) return infinity;
  return std::max(0.0, body.air_jumps - air.jumps) * air_jump_height_of(body) + body.mantle_height +
         (air.coyote_ticks > 0 && body.coyote_time > 0 ? body.jump_height : 0);
}

bool AirRun::will_get_there() const {
  const double seconds = time_to_land(body, state(), aim.y + spare_m);
  const double range = seconds * std::min(top_run_speed(body),
                                          length(horizontal(state().velocity)) + body.air_acceleration * seconds / 2);
  const double left = horizontal_distance(aim, state().feet);
  return seconds > 0 && (range > left + spare_range_m || left < body.radius);
}

bool AirRun::is_move_due() const {
  const BodyState& now = state();
  if (now.mode != MovementMode::Falling || now.velocity.y > 0) return false;
  if (leap.timing == Timing::Early) return true;
  if (will_get_there() || (body.wall_jump_height > 0 && rebounds < gap.rebounds.size())) return false;
  const double jumps = std::max(0.0, body.air_jumps - now.air.jumps);
  const bool may_jump = now.air.coyote_ticks > 0 && body.coyote_time > 0;
  const double falls = 1 + jumps + (may_jump ? 1 : 0) + (body.dash_distance > 0 && !now.air.has_dashed ? 1 : 0);
  const double lowest_feet =
      aim.y + spare_m - (gap.ends_in_a_touch ? body.height : ledge_reach(body)) * ledge_reach_share;
  const double fallen = square(now.velocity.y) / (2 * fall_gravity_of(body));
  const double depth =
      now.feet.y + fallen + jumps * air_jump_height_of(body) + (may_jump ? body.jump_height : 0) - lowest_feet;
  if (leap.timing == Timing::Late) return fallen >= late_depth_share * depth;
  return fallen >= depth / falls || -now.velocity.y >= slowest_fall(body) - height_tolerance_m;
}

bool is_in_range(const Body& body, const Envelope& envelope, const Vec3& feet, const Vec3& aim, bool ends_in_a_touch) {
  const double leeway = 4 * body.radius + (ends_in_a_touch ? body.reach : 0);
  const double above = body.radius + (ends_in_a_touch ? body.height + body.reach : envelope.ledge_reach);
  return feet.y + envelope.height_at(horizontal_distance(feet, aim) - leeway) + above >= aim.y;
}

bool try_leaps(Leaper& leaper, const Gap& gap, Round round, std::span<const Leap> leaps) {
  Body plain = leaper.driver.body();
  plain.sprint_speed = plain.air_jumps = plain.mantle_height = plain.wall_jump_height = plain.coyote_time = 0;
  return try_leaps_with(leaper, gap, round, leaps, {{}, plain});
}

void fly_on(InputDriver& driver, std::span<const MoveType> moves, const Gap& gap) {
  const MoveSet set = set_of(driver.body(), moves, [](const MoveType& move) { return !move.shortens; });
  const Leap leap{Round::Common, 0, Steering::Brake, driver.state().is_standing()};
  AirRun run{driver, gap, leap, set.body};
  steer_across(run, set.moves);
}

bool cross_gap(Leaper& leaper, std::span<const MoveType> moves, const Gap& gap, Round last) {
  const bool has_sets = std::ranges::any_of(moves, [](const MoveType& move) { return move.press != nullptr; });
  const BodyState& state = leaper.driver.state();
  const auto is_plain = [&] {
    const Body body = set_of(leaper.driver.body(), moves, [](const MoveType&) { return false; }).body;
    return state.carrier >= 0 || is_in_range(body, envelope_of(body), state.feet, gap.aim, gap.ends_in_a_touch);
  };
  const bool needs_no_move = !has_sets || is_plain();
  std::optional<std::vector<MoveSet>> sets;
  for (const Round round : {Round::Common, Round::Uncommon, Round::Rare}) {
    if (round > last) break;
    for (const MoveType& move : moves) {
      if (needs_no_move && move.cross != nullptr && move.cross(leaper, gap, round)) return true;
    }
    if (!has_sets) continue;
    if (!sets) sets = sets_for(leaper, moves, gap);
    // The rarest leaps are left to the largest sets.
    for (std::size_t i = round == Round::Rare && sets->size() > 2 ? sets->size() - 2 : 0; i < sets->size(); ++i) {
      if (try_leaps_with(leaper, gap, round, leaps_with_moves, (*sets)[i])) return true;
    }
  }
  return false;
}

}  // namespace levelproof
