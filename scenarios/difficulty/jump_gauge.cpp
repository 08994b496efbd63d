#include "scenarios/difficulty/jump_gauge.h"

#include "level/jump.h"
#include "sim/collision/moving_solid.h"

namespace levelproof {
namespace {

constexpr double precision_m = 0.01;
constexpr double min_extent_m = 0.1;
// The take-off is sought up to this far from where the route had it.
constexpr double brink_range_m = 3;
constexpr double aim_beyond_in_radii = 3;
constexpr int phases_tried = 8;
constexpr int longest_wait_ticks = 1800;
// The last ticks of a run-up, at which the body may have rolled too far over the edge.
constexpr int late_ticks = 8;

std::size_t index_of(Weakening::Axis axis) { return static_cast<std::size_t>(axis); }

Body without_inertia(Body body) {
  body.acceleration = infinity;
  return body;
}

// How far the run's last time in the air took the feet.
Vec3 span_of_last_leap(std::span<const BodyState> states) {
  const auto aloft = std::find_if(states.rbegin(), states.rend(), [](const BodyState& s) { return !s.is_standing(); });
  if (aloft == states.rend()) return {};
  const auto take_off = std::find_if(aloft, states.rend() - 1, [](const BodyState& s) { return s.is_standing(); });
  return (aloft == states.rbegin() ? aloft : aloft - 1)->feet - take_off->feet;
}

// The same inputs at this share of their speed, and then on as it is going until it lands.
void repeat(std::span<const Input> inputs, double speed_share, InputDriver& driver) {
  for (Input input : inputs) {
    input.velocity = input.velocity * speed_share;
    driver.apply(input);
  }
  for (int tick = 0; tick < ample_slack_ticks && driver.state().is_in_air() && !driver.has_ended(); ++tick)
    driver.apply(coasting(driver.state()));
}

// Standing still, from that state on.
std::vector<BodyState> waiting_states(CharacterController& controller, const BodyState& start, int ticks) {
  std::vector<BodyState> states{start};
  while (std::ssize(states) <= ticks && states.back().is_standing())
    states.push_back(controller.step(states.back(), {}));
  if (!states.back().is_standing()) states.pop_back();
  return states;
}

}  // namespace

Body Weakening::of(Body body) const {
  if (axis == Axis::Across) {
    for (double* value : {&body.speed, &body.sprint_speed, &body.dash_distance, &body.wall_jump_speed,
                          &body.air_acceleration, &body.acceleration})
      *value *= share;
    // Its run-up stays as long.
    body.acceleration *= share;
    return body;
  }
  for (double* value : {&body.jump_height, &body.air_jump_height, &body.min_jump_height, &body.wall_jump_height,
                        &body.mantle_height, &body.gravity, &body.fall_gravity, &body.max_fall_speed, &body.glide_sink})
    *value *= share;
  return body;
}

JumpGauge::JumpGauge(const World& world, const ReachSetup& setup, PlayedJump jump)
    : controller_(world, setup.doors, setup.body),
      walker_(world, setup.doors, without_inertia(setup.body)),
      jump_(std::move(jump)),
      starts_{jump_.take_off()},
      brink_(jump_.take_off()),
      is_timed_(jump_.take_off().carrier >= 0 || jump_.end().carrier >= 0) {
  find_ends();
  find_bends();
}

// Where the body stands at rest once it has gone as far as it can. No time passes.
BodyState JumpGauge::walk_straight(const BodyState& start, const Vec3& offset) {
  InputDriver driver(walker_, start);
  driver.walk_towards(start.feet + offset, InputDriver::Course::Straight);
  BodyState end = driver.state();
  end.velocity = {};
  end.tick = start.tick;
  return end;
}

// The route may have taken off early and landed late, so the body walks to both brinks.
void JumpGauge::find_ends() {
  const Body& body = controller_.body();
  const BodyState& from = jump_.take_off();
  const BodyState& end = jump_.end();
  gap_.ends_in_a_touch = jump_.target != nullptr;
  gap_.aim = gap_.ends_in_a_touch ? jump_.target->aim_from(end.feet) : horizontal(end.feet) + up(end.ground);
  gap_.heading = normalized(horizontal(gap_.aim - from.feet));
  const auto walked = [&](const BodyState& start, double length) {
    return walk_straight(start, gap_.heading * length);
  };
  const double range = std::min(brink_range_m, horizontal_distance(from.feet, gap_.aim));
  Vec3 far_brink = end.feet;
  if (is_timed_) {
    const int period = controller_.world().movers()[std::max(from.carrier, end.carrier)].period();
    const std::vector<BodyState> waits = waiting_states(controller_, from, std::min(period, longest_wait_ticks));
    for (int phase = 1; phase < phases_tried; ++phase) starts_.push_back(waits[waits.size() * phase / phases_tried]);
  } else {
    brink_ = walked(from, range);
    starts_ = {walked(brink_, -body.radius)};
    if (distance(brink_.feet, from.feet) > body.radius) starts_.push_back(from);
    if (!gap_.ends_in_a_touch) far_brink = walked(end, -range).feet;
    if (horizontal_distance(far_brink, end.feet) > body.radius)
      gap_.aim = horizontal(far_brink + gap_.heading * body.radius) + up(end.ground);
  }
  if (end.carrier >= 0 && !gap_.ends_in_a_touch) {
    const MovingSolid& mover = controller_.world().movers()[end.carrier];
    gap_.moving_aim = [&mover, spot = mover.pose_at(end.tick).undo(gap_.aim)](int tick) {
      return mover.pose_at(tick).apply(spot);
    };
  }
  // A walk stops up to a tick short of a brink.
  const double across = dot(far_brink - brink_.feet, gap_.heading) - 2 * body.speed * tick_s;
  const double rise = gap_.ends_in_a_touch ? end.feet.y - from.ground
                                           : end.ground - from.ground - std::max(edge_sag(body), air_step(body));
  const bool climbs = gap_.ends_in_a_touch ? rise > min_extent_m : end.ground - from.ground > body.step;
  extents_ = {across > min_extent_m ? across : 0, climbs ? std::max(rise, min_extent_m) : 0};
  InputDriver walker(walker_, from, jump_.target);
  if (!is_timed_ && walker.walk_to(end.feet) && (walker.has_touched() || !gap_.ends_in_a_touch)) extents_ = {};
}

// The walls that it jumped off, or else its point furthest from the straight line.
void JumpGauge::find_bends() {
  const Body& body = controller_.body();
  double most = body.radius / 2;
  for (std::size_t i = 1; i < jump_.states.size(); ++i) {
    const BodyState& before = jump_.states[i - 1];
    const std::array<float, 2>& wall = jump_.states[i].air.wall;
    if (const Vec3 facing{wall[0], 0, wall[1]}; wall != before.air.wall && facing != Vec3{}) {
      gap_.rebounds.push_back(
          {{before.feet.y - body.height, before.feet.y + body.height}, before.feet - facing * body.radius, facing});
    }
    if (const double aside = segment_distance_xz(jump_.take_off().feet, jump_.end().feet, before.feet); aside > most) {
      most = aside;
      gap_.bends = {{before.feet, infinity}};
    }
  }
  if (!gap_.rebounds.empty()) gap_.bends.clear();
  if (!gap_.bends.empty()) last_round_ = Round::Uncommon;
}

Weakening JumpGauge::weakening_by(double loss, Axis axis) const {
  const double extent = extents_.at(index_of(axis));
  return {axis, extent / (extent + loss)};
}

Gap JumpGauge::gap_from(const BodyState& start) const {
  Gap gap = gap_;
  if (gap.moving_aim) gap.aim = gap.moving_aim(start.tick + static_cast<int>(jump_.inputs.size()));
  if (is_timed_) gap.heading = normalized(horizontal(gap.aim - start.feet));
  return gap;
}

// It has crossed if it can walk on to where the route landed.
bool JumpGauge::has_crossed(const InputDriver& driver) {
  if (jump_.target != nullptr) return driver.has_touched();
  const BodyState& state = driver.state();
  const BodyState& end = jump_.end();
  if (!state.is_standing() || state.carrier != end.carrier) return false;
  const bool is_there = horizontal_distance(state.feet, end.feet) < controller_.body().radius &&
                        std::abs(state.ground - end.ground) < controller_.body().radius / 2;
  return end.carrier >= 0 || is_there || InputDriver(walker_, state).walk_to(end.feet);
}

// If the weaker body makes the jump, this is how much further the real one would have gone.
std::optional<double> JumpGauge::try_as(const Body& body, const Weakening& weakening) {
  CharacterController weak(controller_.world(), controller_.world_state(), weakening.of(body));
  const std::vector<MoveType> moves = moves_of(weak.body(), weak.world());
  const double speed_share = weakening.axis == Axis::Across ? weakening.share : 1;
  const auto cross_from = [&](BodyState start, const auto& cross) -> std::optional<double> {
    start.velocity = horizontal(start.velocity) * speed_share + up(start.velocity.y);
    InputDriver driver(weak, start, jump_.target);
    std::vector<BodyState> states;
    driver.keep_states(states);
    Leaper leaper{driver, [&] { return has_crossed(driver); }};
    if (!cross(leaper)) return std::nullopt;
    const Vec3 span = span_of_last_leap(states);
    return std::max(0.0, weakening.axis == Axis::Across ? length(horizontal(span)) : span.y - air_step(weak.body())) *
           (1 / weakening.share - 1);
  };
  for (auto start = starts_.begin(); start != starts_.end(); ++start) {
    const std::optional<double> spare =
        cross_from(*start, [&](Leaper& leaper) { return cross_gap(leaper, moves, gap_from(*start), last_round_); });
    if (!spare) continue;
    std::rotate(starts_.begin(), start, start + 1);
    return spare;
  }
  return cross_from(jump_.take_off(), [&](Leaper& leaper) {
    return leaper.attempt([&] { repeat(jump_.inputs, speed_share, leaper.driver); });
  });
}

double JumpGauge::slack_along(Axis axis, double enough) {
  double& known = known_.at(index_of(axis));
  if (extents_.at(index_of(axis)) == 0) return enough;
  if (is_measured_.at(index_of(axis)) || known >= enough) return std::min(known, enough);
  if (try_as(controller_.body(), weakening_by(enough, axis))) return known = enough;
  is_measured_.at(index_of(axis)) = true;
  for (double low = 0, high = enough; high - low > precision_m;) {
    const double loss = (low + high) / 2;
    const std::optional<double> spare = try_as(controller_.body(), weakening_by(loss, axis));
    (spare ? low : high) = loss;
    known = std::max(known, spare.value_or(0));
  }
  return std::min(known, enough);
}

double JumpGauge::slack(double enough) {
  const double upwards = slack_along(Axis::Up, enough);
  const double across = slack_along(Axis::Across, upwards);
  tighter_ = across < upwards || extents_.at(index_of(Axis::Up)) == 0 ? Axis::Across : Axis::Up;
  return across;
}

// Each state from which the body might jump, as it runs up to the brink and over it.
std::vector<BodyState> JumpGauge::run_up() {
  const Body& body = controller_.body();
  const double speed = top_run_speed(body);
  const double length = (ample_slack_ticks + late_ticks) * speed * tick_s + square(speed) / (2 * body.acceleration);
  std::vector<BodyState> states{walk_straight(brink_, gap_.heading * -length)};
  for (int tick = 0; tick < longest_wait_ticks; ++tick) {
    const BodyState next =
        controller_.step(states.back(), {.velocity = gap_.heading * speed, .buttons = {.sprint = speed > body.speed}});
    if ((!next.is_standing() && next.air.coyote_ticks == 0) || next.feet == states.back().feet ||
        dot(next.feet - brink_.feet, gap_.heading) > 2 * body.radius + body.coyote_time * speed)
      break;
    states.push_back(next);
  }
  return states;
}

bool JumpGauge::can_take_off(const BodyState& state) {
  // The run-up is over, so nothing may prepare the leap.
  Body body = walker_.body();
  if (const double on_ground = controller_.body().acceleration;
      std::isfinite(on_ground) && on_ground > body.air_acceleration) {
    const double speed = std::max(length(horizontal(state.velocity)), body.air_acceleration * tick_s);
    body.speed = std::min(body.speed, speed);
    body.sprint_speed = std::min(body.sprint_speed, speed);
  }
  CharacterController ready(controller_.world(), controller_.world_state(), body);
  std::vector<MoveType> moves = moves_of(body, ready.world());
  std::erase_if(moves, [](const MoveType& move) { return move.prepare != nullptr; });
  InputDriver driver(ready, state, jump_.target);
  Leaper leaper{driver,
                [&] { return !driver.inputs().empty() && driver.inputs().front().jump && has_crossed(driver); }};
  // A body brakes before its aim, so one that is further on makes for a longer leap.
  for (const double beyond : {aim_beyond_in_radii, 0.0}) {
    Gap gap = gap_from(state);
    gap.aim += gap.heading * (beyond * body.radius);
    if (cross_gap(leaper, moves, gap, beyond > 0 ? Round::Common : Round::Uncommon)) return true;
  }
  return leaper.attempt([&] { repeat(jump_.inputs, 1, driver); });
}

// The last state that it can take off from, or else the nearest to the route's own; -1 if it cannot from there either.
int JumpGauge::good_take_off(std::span<const BodyState> run) {
  int tries = late_ticks;
  for (int tick = static_cast<int>(run.size()) - 1; tick >= 0 && tries > 0; --tick) {
    if (can_take_off(run[tick])) return tick;
    if (run[tick].is_standing()) --tries;
  }
  const auto own =
      std::ranges::min_element(run, {}, [&](const BodyState& s) { return distance(s.feet, jump_.take_off().feet); });
  return can_take_off(*own) ? static_cast<int>(own - run.begin()) : -1;
}

int JumpGauge::ticks() {
  // With nothing to get across, it can jump from a standstill.
  if (controller_.body().jump_height == 0 || (!is_timed_ && extents_.at(index_of(Axis::Across)) == 0))
    return ample_slack_ticks;
  const int wait = starts_.front().tick - jump_.take_off().tick;
  const std::vector<BodyState> states =
      is_timed_ ? waiting_states(controller_, jump_.take_off(), wait + ample_slack_ticks) : run_up();
  const int good = is_timed_ ? std::min(wait, static_cast<int>(states.size()) - 1) : good_take_off(states);
  if (good < 0) return 1;
  const auto furthest = [&](int step) {
    int low = 0;
    int high = std::min(ample_slack_ticks, step < 0 ? good + 1 : static_cast<int>(states.size()) - good);
    while (high - low > 1) {
      const int middle = (low + high) / 2;
      (can_take_off(states[good + step * middle]) ? low : high) = middle;
    }
    return low;
  };
  return std::min(ample_slack_ticks, 1 + furthest(-1) + furthest(1));
}

}  // namespace levelproof
