#include "agents/moves/free_play.h"

#include <map>
#include <queue>

#include "core/random.h"

namespace levelproof {
namespace {

constexpr int max_flight_ticks = 600;
constexpr int max_run_ticks = 30;
constexpr int longest_run_ticks = 180;
constexpr int letting_go_ticks = 20;
constexpr int max_pause_ticks = 120;
constexpr int latest_turn_tick = 45;
constexpr double aimed_share = 0.3;
constexpr double aim_scatter_deg = 12;

// States are alike if they are this near in place, in health, and in the round of a mover that is near.
constexpr double place_in_radii = 1.5;
constexpr double storey_m = 1;
constexpr double grades_of_health = 8;
constexpr int phases_told_apart = 24;
constexpr double near_mover_m = 8;
constexpr double same_apex_m = 0.05;

// A state is worth this much less for each metre that is left, each second of action that it took, and each flight
// that has begun there. So the search neither lingers among states with height to spare, nor far from the take-off.
constexpr double distance_weight = 0.3;
constexpr double time_weight = 0.1;
constexpr double flight_weight = 0.05;
// A body that is too low by more than this, as the envelope has it, loses less for the rest: a wall may still help it.
constexpr double hopeless_m = 2;
constexpr double hopeless_share = 0.1;

// What the player does in one flight.
struct FlightPlan {
  std::array<Vec3, 2> velocities;  // before the turn, and after it
  int pause = 0;                   // ticks, before the others count
  int run_ticks = max_run_ticks;   // after which it ends, if the body has not left the ground
  int turn_tick = max_flight_ticks;
  int jump_tick = -1;
  int release_tick = -1;
  double wall_sink = 0;          // m/s downwards, from which it jumps off any wall
  double spend_sink = infinity;  // likewise, from which it jumps or dashes in the air
  double climb = 0;              // m/s, while a ladder or water holds it up
  bool prefers_dash = false;
  bool glides = false;
};

class FreePlay {
 public:
  FreePlay(CharacterController& controller, const PlayGoal& goal)
      : controller_(controller),
        world_(controller.world()),
        body_(controller.body()),
        goal_(goal),
        moves_(moves_of(body_, world_)),
        envelope_(envelope_of(body_)) {}

  bool run(const BodyState& start) {
    add({start, -1, 0, {}, 0});
    while (!open_.empty() && ticks_ < goal_.max_ticks) {
      const auto [worth, index] = open_.top();
      open_.pop();
      world_.stop_flag().poll();
      if (stages_[index].is_outdone) continue;
      open_.emplace(worth - flight_weight, index);
      if (std::exchange(stages_[index].was_tried, true) ? fly_from(index) : finish_from(index)) return true;
    }
    return false;
  }

 private:
  struct Stage {
    BodyState state;
    int before;
    int rest;  // ticks in which nothing but the movers moved, before the inputs
    std::vector<Input> inputs;
    int ticks;  // of action, from the start
    bool was_tried = false;
    bool is_outdone = false;
  };

  [[nodiscard]] double apex_of(const BodyState& state) const {
    const double speed = state.velocity.y;
    return state.feet.y + (state.is_in_air() ? square(std::max(0.0, speed)) / (2 * body_.gravity) : body_.jump_height);
  }

  // How high above the aim the body might be when it gets there, were nothing in its way.
  [[nodiscard]] double promise_of(const BodyState& state) const {
    const Envelope left = envelope_.with_spent({state.air.jumps, state.air.has_dashed ? 1 : 0});
    const double speed = state.velocity.y;
    const double fallen = speed < 0 ? square(speed) / (2 * fall_gravity_of(body_)) : 0;
    const double lead = speed < 0 ? -left.run_for(fallen) : left.run_to_rise(apex_of(state) - state.feet.y);
    const double way = horizontal_distance(goal_.aim, state.feet);
    const double spare = apex_of(state) + fallen + left.height_after(way - lead) + left.ledge_reach - goal_.aim.y;
    // On its feet, it has as many jumps ahead as it likes.
    const double lack = state.is_in_air() ? spare : std::max(spare, -hopeless_m);
    const double worth =
        lack > -hopeless_m ? std::min(lack, body_.radius) : -hopeless_m + hopeless_share * (lack + hopeless_m);
    return worth - distance_weight * way + (spare < 0 ? std::min(0.0, apex_of(state) - goal_.aim.y) : 0) -
           state.damage / body_.health;
  }

  [[nodiscard]] bool may_rest(const BodyState& state) const {
    return state.is_standing() && world_.is_calm(body_, state.feet);
  }

  // The longest, of the movers that are near; 0 if none is.
  [[nodiscard]] int longest_period_round(const BodyState& state) const {
    int period = 0;
    for (const MovingSolid& mover : world_.movers()) {
      if (mover.swept_bounds().grown(near_mover_m).contains(state.feet)) period = std::max(period, mover.period());
    }
    return period;
  }

  [[nodiscard]] std::array<long, 8> kind_of(const BodyState& state) const {
    const Vec3 place = state.feet / (place_in_radii * body_.radius);
    const long period = may_rest(state) ? 0 : longest_period_round(state);
    return {std::lround(place.x),
            std::lround(state.feet.y / storey_m),
            std::lround(place.z),
            state.air.jumps * 4 + (state.air.has_dashed ? 2 : 0) + (state.is_in_air() ? 0 : 1),
            std::lround(2 * state.air.wall[0]),
            std::lround(2 * state.air.wall[1]),
            std::lround(grades_of_health * state.damage / body_.health),
            period == 0 ? -1 : state.tick % period * phases_told_apart / period};
  }

  void add(Stage stage) {
    if (!stage.state.is_alive() || stage.state.launcher >= 0) return;
    const auto index = static_cast<int>(stages_.size());
    const auto [best, is_new] = best_of_kind_.try_emplace(kind_of(stage.state), index);
    if (!is_new) {
      if (apex_of(stage.state) < apex_of(stages_[best->second].state) + same_apex_m) return;
      stages_[std::exchange(best->second, index)].is_outdone = true;
    }
    open_.emplace(promise_of(stage.state) - time_weight * stage.ticks * tick_s, index);
    stages_.push_back(std::move(stage));
  }

  // Whether the play is accepted, if it ends with this run from the stage.
  bool ends_with(int index, int rest, const InputDriver& driver) {
    ticks_ += std::ssize(driver.inputs()) + 1;
    if (!driver.has_touched() && !goal_.may_end(driver.state())) return false;
    std::vector<Input> inputs = driver.inputs();
    for (int at = index; at >= 0; at = stages_[at].before) {
      inputs.insert(inputs.begin(), rest, Input{});
      inputs.insert(inputs.begin(), stages_[at].inputs.begin(), stages_[at].inputs.end());
      rest = stages_[at].rest;
    }
    ticks_ += std::ssize(inputs);
    return goal_.accept(inputs);
  }

  // About towards the aim or along the possible path, or else anywhere.
  [[nodiscard]] Vec3 any_heading(const BodyState& state) {
    if (!random_.chance(aimed_share)) return heading_of(random_.uniform(0, 2 * std::numbers::pi));
    const Vec3 point = goal_.guides.empty() || random_.chance(0.5) ? goal_.aim : random_.pick(goal_.guides);
    return heading_of(bearing_of(point - state.feet) + radians(random_.uniform(-aim_scatter_deg, aim_scatter_deg)));
  }

  [[nodiscard]] FlightPlan any_plan(const BodyState& state) {
    const double speed = std::max(top_run_speed(body_), length(horizontal(state.velocity)));
    const double fall = std::min(slowest_fall(body_), 2 * jump_speed(body_) + 1);
    const int period = state.is_standing() ? longest_period_round(state) : 0;
    FlightPlan plan{.velocities = {any_heading(state) * speed, any_heading(state) * speed}};
    const bool may_stay = may_rest(state) || (state.carrier >= 0 && random_.chance(0.3));
    if (period > 0 && random_.chance(0.6)) plan.pause = random_.below(may_stay ? period : max_pause_ticks);
    if (period > 0 && random_.chance(0.3)) plan.run_ticks = random_.below(longest_run_ticks);
    if (!state.is_in_air() && random_.chance(period > 0 || state.is_afloat() ? 0.4 : 0.9))
      plan.jump_tick = random_.below(max_run_ticks);
    if ((period > 0 || state.is_afloat()) && random_.chance(0.3)) plan.velocities[0] = {};
    if (state.is_afloat()) plan.climb = random_.uniform(-speed / 2, speed);
    if (random_.chance(0.5)) plan.turn_tick = std::max(0, plan.jump_tick) + random_.below(latest_turn_tick);
    if (random_.chance(0.2)) plan.release_tick = plan.jump_tick + random_.below(max_run_ticks / 2);
    if (random_.chance(0.3)) plan.wall_sink = random_.uniform(-jump_speed(body_), fall);
    if (random_.chance(0.7)) plan.spend_sink = random_.uniform(0, fall);
    plan.prefers_dash = random_.chance(0.5);
    plan.glides = random_.chance(0.8);
    return plan;
  }

  [[nodiscard]] Input input_of(const FlightPlan& plan, const BodyState& state, int tick) {
    if (tick < 0) return {};
    const double sink = state.mode == MovementMode::Falling ? -state.velocity.y : -infinity;
    const bool has_jumps = state.air.jumps < body_.air_jumps;
    Input input{.velocity = plan.velocities.at(tick < plan.turn_tick ? 0 : 1)};
    input.buttons.sprint = true;
    input.buttons.glide = plan.glides;
    input.buttons.dash = sink >= plan.spend_sink && (plan.prefers_dash || !has_jumps);
    input.buttons.release_jump = tick == plan.release_tick;
    input.buttons.mantle = state.velocity.y <= 0;
    const bool lets_go = plan.jump_tick >= 0 && tick > plan.jump_tick && tick < plan.jump_tick + letting_go_ticks;
    input.fly = !lets_go && controller_.medium_at(state.feet) != nullptr;
    if (input.fly && tick != plan.jump_tick) input.velocity.y = plan.climb;
    input.jump = (!state.is_in_air() && tick == plan.jump_tick) ||
                 (plan.jump_tick >= 0 && state.air.coyote_ticks == 1) || (sink >= plan.spend_sink && has_jumps);
    // The button that jumps off a wall would spend a jump anywhere else.
    if (!input.jump && sink >= plan.wall_sink && body_.wall_jump_height > 0 && state.air.coyote_ticks == 0)
      input.jump = !has_jumps || controller_.step(state, {input.velocity, true}).air.wall != state.air.wall;
    return input;
  }

  // Until the body has made a move in the air, has landed or taken hold, or has gone a little way.
  bool fly_from(int index) {
    BodyState start = stages_[index].state;
    const FlightPlan plan = any_plan(start);
    const bool is_still = may_rest(start) && (body_.acceleration == infinity || start.velocity == Vec3{});
    const int rest = is_still ? plan.pause : 0;
    start.tick += rest;
    InputDriver driver(controller_, start, goal_.target);
    const BodyState& state = driver.state();
    const auto moves_made = [](const AirTime& air) { return std::tuple(air.wall, air.jumps, air.has_dashed); };
    bool has_flown = state.is_in_air();
    for (int tick = rest - plan.pause; tick < max_flight_ticks && !driver.has_ended(); ++tick) {
      driver.apply(input_of(plan, state, tick));
      has_flown = has_flown || state.is_in_air();
      if (state.mode >= MovementMode::Dashing) continue;
      if (state.is_in_air() ? moves_made(state.air) != moves_made(start.air) : has_flown || tick >= plan.run_ticks)
        break;
    }
    if (ends_with(index, rest, driver)) return true;
    const int action = std::max(0, static_cast<int>(driver.inputs().size()) + rest - plan.pause);
    add({state, index, rest, driver.inputs(), stages_[index].ticks + action});
    return false;
  }

  // Where the aim is in range, an ordinary leap does the rest.
  bool finish_from(int index) {
    const BodyState& state = stages_[index].state;
    const Gap gap{goal_.aim, normalized(horizontal(goal_.aim - state.feet)), {}, {}, goal_.target != nullptr};
    if (!is_in_range(body_, envelope_, state.feet, gap.aim, gap.ends_in_a_touch)) return false;
    InputDriver driver(controller_, state, goal_.target);
    fly_on(driver, moves_, gap);
    return ends_with(index, 0, driver);
  }

  CharacterController& controller_;
  const World& world_;
  const Body& body_;
  const PlayGoal& goal_;
  std::vector<MoveType> moves_;
  Envelope envelope_;
  std::vector<Stage> stages_;
  std::map<std::array<long, 8>, int> best_of_kind_;  // the stage with the highest apex
  std::priority_queue<std::pair<double, int>> open_;
  Random random_{1};
  std::int64_t ticks_ = 0;
};

}  // namespace

bool play_freely(CharacterController& controller, const BodyState& start, const PlayGoal& goal) {
  return std::isfinite(goal.aim.y) && FreePlay(controller, goal).run(start);
}

}  // namespace levelproof
