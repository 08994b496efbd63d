#include "agents/moves/air_search.h"

#include <map>
#include <queue>

#include "core/random.h"

namespace levelproof {
namespace {

constexpr std::int64_t max_search_ticks = 600'000;
constexpr int max_flight_ticks = 600;
constexpr int max_run_ticks = 30;
constexpr int latest_turn_tick = 45;
constexpr double aimed_share = 0.3;
constexpr double aim_scatter_deg = 12;
// Each flight from a state takes this from its worth.
constexpr double flight_weight = 0.05;
constexpr double storey_m = 1;
constexpr double place_in_radii = 1.5;
// A state is worth this much less for each metre that is left, and each second that it took. So the search neither
// lingers among states with height to spare, nor far from the take-off.
constexpr double distance_weight = 0.3;
constexpr double time_weight = 0.1;
// A body that is too low by more than this, as the envelope has it, loses less for the rest: a wall may still help it.
constexpr double hopeless_m = 2;
constexpr double hopeless_share = 0.1;
constexpr double same_energy_m = 0.05;

// What the player does in one flight.
struct FlightPlan {
  std::array<Vec3, 2> velocities;  // before the turn, and after it
  int turn_tick = max_flight_ticks;
  int jump_tick = -1;
  int release_tick = -1;
  double wall_sink = 0;          // m/s downwards, from which it jumps off any wall
  double spend_sink = infinity;  // likewise, from which it jumps or dashes in the air
  bool prefers_dash = false;
  bool glides = false;
};

// The points that the possible path passes.
std::vector<Vec3> guides_of(const Gap& gap) {
  std::vector<Vec3> points;
  for (const Gap::Bend& bend : gap.bends) points.push_back(bend.point);
  for (const Rebound& wall : gap.rebounds) points.push_back(wall.point);
  return points;
}

class AirSearch {
 public:
  AirSearch(Leaper& leaper, std::span<const MoveType> moves, const Gap& gap)
      : leaper_(leaper),
        moves_(moves),
        gap_{gap.aim, gap.heading, {}, {}, gap.ends_in_a_touch},
        guides_(guides_of(gap)),
        controller_(leaper.driver.controller()),
        body_(controller_.body()),
        envelope_(envelope_of(body_)) {}

  bool run() {
    add(-1, leaper_.driver.state(), {});
    while (!open_.empty() && ticks_ < max_search_ticks) {
      const auto [worth, index] = open_.top();
      open_.pop();
      controller_.world().stop_flag().poll();
      if (stages_[index].is_outdone) continue;
      if (!std::exchange(stages_[index].was_tried, true) && finish_from(index)) return true;
      open_.emplace(worth - flight_weight, index);
      fly_from(index);
    }
    return false;
  }

 private:
  struct Stage {
    BodyState state;
    int before;
    std::vector<Input> inputs;
    int ticks;  // from the start
    bool was_tried = false;
    bool is_outdone = false;
  };

  [[nodiscard]] double apex_of(const BodyState& state) const {
    const double speed = state.velocity.y;
    return state.feet.y +
           (state.is_standing() ? body_.jump_height : square(std::max(0.0, speed)) / (2 * body_.gravity));
  }

  // How high above the aim the body might be when it gets there, were nothing in its way.
  [[nodiscard]] double promise_of(const BodyState& state) const {
    const Envelope left = envelope_.with_spent({state.air.jumps, state.air.has_dashed ? 1 : 0});
    const double speed = state.velocity.y;
    const double fallen = speed < 0 ? square(speed) / (2 * fall_gravity_of(body_)) : 0;
    const double lead = speed < 0 ? -left.run_for(fallen) : left.run_to_rise(apex_of(state) - state.feet.y);
    const double way = horizontal_distance(gap_.aim, state.feet);
    const double spare = apex_of(state) + fallen + left.height_after(way - lead) + left.ledge_reach - gap_.aim.y;
    const double worth =
        spare > -hopeless_m ? std::min(spare, body_.radius) : -hopeless_m + hopeless_share * (spare + hopeless_m);
    return worth - distance_weight * way + (spare < 0 ? std::min(0.0, apex_of(state) - gap_.aim.y) : 0);
  }

  void add(int before, const BodyState& state, std::vector<Input> inputs) {
    if (!state.is_alive() || state.launcher >= 0) return;
    const Vec3 place = state.feet / (place_in_radii * body_.radius);
    const long moves_made = state.air.jumps * 4 + (state.air.has_dashed ? 2 : 0) + (state.is_standing() ? 1 : 0);
    const std::array key{
        std::lround(place.x), std::lround(state.feet.y / storey_m), std::lround(place.z),
        moves_made,           std::lround(2 * state.air.wall[0]),   std::lround(2 * state.air.wall[1])};
    const auto [best, is_new] = best_in_.try_emplace(key, static_cast<int>(stages_.size()));
    if (!is_new) {
      Stage& rival = stages_[best->second];
      if (apex_of(state) < apex_of(rival.state) + same_energy_m) return;
      rival.is_outdone = true;
      best->second = static_cast<int>(stages_.size());
    }
    const int ticks = (before < 0 ? 0 : stages_[before].ticks) + static_cast<int>(inputs.size());
    open_.emplace(promise_of(state) - time_weight * ticks * tick_s, best->second);
    stages_.push_back({state, before, std::move(inputs), ticks});
  }

  // About towards the aim, along the possible path or away from the last wall, or else anywhere.
  [[nodiscard]] Vec3 any_heading(const BodyState& state) {
    if (!random_.chance(aimed_share)) return heading_of(random_.uniform(0, 2 * std::numbers::pi));
    const Vec3 point = guides_.empty() || random_.chance(0.5) ? gap_.aim : guides_[random_.below(std::ssize(guides_))];
    return heading_of(bearing_of(point - state.feet) + radians(random_.uniform(-aim_scatter_deg, aim_scatter_deg)));
  }

  [[nodiscard]] FlightPlan any_plan(const BodyState& state) {
    const double speed = std::max(top_run_speed(body_), length(horizontal(state.velocity)));
    const double fall = std::min(slowest_fall(body_), 2 * jump_speed(body_) + 1);
    FlightPlan plan{.velocities = {any_heading(state) * speed, any_heading(state) * speed}};
    if (state.is_standing() && random_.chance(0.9)) plan.jump_tick = random_.below(max_run_ticks);
    if (random_.chance(0.5)) plan.turn_tick = std::max(0, plan.jump_tick) + random_.below(latest_turn_tick);
    if (random_.chance(0.2)) plan.release_tick = plan.jump_tick + random_.below(max_run_ticks / 2);
    if (random_.chance(0.3)) plan.wall_sink = random_.uniform(-jump_speed(body_), fall);
    if (random_.chance(0.7)) plan.spend_sink = random_.uniform(0, fall);
    plan.prefers_dash = random_.chance(0.5);
    plan.glides = random_.chance(0.8);
    return plan;
  }

  [[nodiscard]] Input input_of(const FlightPlan& plan, const BodyState& state, int tick) {
    const double sink = state.mode == MovementMode::Falling ? -state.velocity.y : -infinity;
    const bool has_jumps = state.air.jumps < body_.air_jumps;
    Input input{.velocity = plan.velocities.at(tick < plan.turn_tick ? 0 : 1)};
    input.buttons.sprint = true;
    input.buttons.glide = plan.glides;
    input.buttons.dash = sink >= plan.spend_sink && (plan.prefers_dash || !has_jumps);
    input.buttons.release_jump = tick == plan.release_tick;
    input.buttons.mantle = state.velocity.y <= 0;
    input.jump = (state.is_standing() && tick == plan.jump_tick) ||
                 (plan.jump_tick >= 0 && state.air.coyote_ticks == 1) || (sink >= plan.spend_sink && has_jumps);
    // The button that jumps off a wall would spend a jump anywhere else.
    if (!input.jump && sink >= plan.wall_sink && body_.wall_jump_height > 0 && state.air.coyote_ticks == 0)
      input.jump = !has_jumps || controller_.step(state, {input.velocity, true}).air.wall != state.air.wall;
    return input;
  }

  // Until the body has made a move in the air or has landed.
  void fly_from(int index) {
    BodyState state = stages_[index].state;
    const auto moves_made = [](const AirTime& air) { return std::tuple(air.wall, air.jumps, air.has_dashed); };
    const auto before = moves_made(state.air);
    const FlightPlan plan = any_plan(state);
    std::vector<Input> inputs;
    bool has_flown = state.is_in_air();
    for (int tick = 0; tick < max_flight_ticks && state.is_alive(); ++tick) {
      state = controller_.step(state, inputs.emplace_back(input_of(plan, state, tick)));
      has_flown = has_flown || state.is_in_air();
      if (state.mode >= MovementMode::Dashing) continue;
      if (state.is_standing() ? has_flown || tick >= max_run_ticks : moves_made(state.air) != before) break;
    }
    ticks_ += std::ssize(inputs);
    add(index, state, std::move(inputs));
  }

  // Where the aim is in range, an ordinary leap does the rest. A landing may be on new ground already.
  bool finish_from(int index) {
    const BodyState state = stages_[index].state;
    if (!state.is_standing() && !is_in_range(body_, envelope_, state.feet, gap_.aim, gap_.ends_in_a_touch))
      return false;
    std::vector<int> chain;
    for (int at = index; at >= 0; at = stages_[at].before) chain.push_back(at);
    std::ranges::reverse(chain);
    InputDriver& driver = leaper_.driver;
    const InputDriver::Checkpoint start = driver.checkpoint();
    for (const int at : chain) driver.play(stages_[at].inputs);
    ticks_ += stages_[index].ticks;
    gap_.heading = normalized(horizontal(gap_.aim - state.feet));
    const bool has_crossed = (index > 0 && leaper_.attempt([] {})) || leaper_.attempt([&] {
      fly_on(driver, moves_, gap_);
      ticks_ += static_cast<std::int64_t>(driver.inputs().size() - start.ticks);
    });
    if (!has_crossed) driver.rewind(start);
    return has_crossed;
  }

  Leaper& leaper_;
  std::span<const MoveType> moves_;
  Gap gap_;
  std::vector<Vec3> guides_;
  CharacterController& controller_;
  const Body& body_;
  Envelope envelope_;
  std::vector<Stage> stages_;
  std::map<std::array<long, 6>, int> best_in_;  // the highest stage, by place and by the moves made
  Random random_{1};
  std::priority_queue<std::pair<double, int>> open_;
  std::int64_t ticks_ = 0;
};

}  // namespace

bool search_the_air(Leaper& leaper, std::span<const MoveType> moves, const Gap& gap) {
  return std::isfinite(gap.aim.y) && AirSearch(leaper, moves, gap).run();
}

}  // namespace levelproof
