// Riding a mover. No node lies on one, so a move runs unbroken from calm ground to calm ground or a touch: the body
// waits, boards, is carried, perhaps changes to another mover, and steps off.
#include <deque>
#include <memory>
#include <numeric>
#include <set>

#include "agents/moves/leap.h"
#include "agents/moves/mover_hops.h"
#include "agents/moves/mover_range.h"
#include "agents/moves/mover_throws.h"
#include "agents/reach/timing.h"
#include "level/jump.h"

namespace levelproof {
namespace {

constexpr int steadying_ticks = 6;
constexpr int run_off_bearings = 4;
constexpr int run_off_phases = 4;
constexpr double notable_shore_m2 = 1;

// A run from a node that ends with the body on a mover.
struct Boarding {
  int from;
  std::vector<Input> inputs;
  BodyState state;
};

// Ground or a target that the body might leave a mover for.
struct Shore {
  bool is_sought;
  bool is_notable;
  bool is_near;

  [[nodiscard]] bool is_promising() const { return is_sought || (is_notable && is_near); }
  // How many of the planned hops are tried.
  [[nodiscard]] std::size_t hops_worth(Ride::Effort effort, std::size_t planned) const {
    if (effort == Ride::Effort::Fan) return is_promising() && is_near ? 1 : 0;
    if (is_sought || is_notable) return planned;
    return is_near ? 1 : 0;
  }
};

// What the rides of all movers share, by mover.
struct Fleet {
  std::vector<std::vector<Vec3>> decks;
  std::vector<std::deque<Boarding>> boardings;
  std::vector<int> entrances;
};

// The body goes to one spot of the deck, and stays there for as long as it is asked to.
class Voyage {
 public:
  Voyage(CharacterController& controller, const Boarding& boarding, const Vec3& spot)
      : driver_(controller, boarding.state), spot_(spot), carrier_(boarding.state.carrier) {
    driver_.keep_states(states_);
    const Body& body = controller.body();
    const double way = distance(mover().pose_at(boarding.state.tick).apply(spot), boarding.state.feet);
    arrival_ =
        steadying_ticks + static_cast<int>((way / body.speed + 2 * body.speed / body.acceleration) * ticks_per_second);
  }

  // The number of ticks after which it is at the spot and the time is `tick`, give or take whole periods. Nothing if it
  // is no longer aboard by then.
  std::optional<int> ticks_until(int tick, int period) {
    const int first = states_.front().tick + arrival_;
    return stay_for(arrival_ + ((tick - first) % period + period) % period);
  }
  // The first tick of a whole round at which it touches the target.
  std::optional<int> ticks_to_touch(const Target& target) {
    stay_for(arrival_ + mover().period());
    const auto touching =
        std::ranges::find_if(states_, [&](const BodyState& s) { return touches(target, driver_.controller(), s); });
    return touching == states_.end() ? std::nullopt : std::optional(static_cast<int>(touching - states_.begin()));
  }
  [[nodiscard]] const BodyState& state_after(int ticks) const { return states_[ticks]; }
  [[nodiscard]] std::span<const Input> inputs_for(int ticks) const { return std::span(driver_.inputs()).first(ticks); }

 private:
  [[nodiscard]] const MovingSolid& mover() { return driver_.controller().world().movers()[carrier_]; }

  std::optional<int> stay_for(int ticks) {
    while (std::ssize(states_) <= ticks && !driver_.has_ended() && airborne_ticks_ < ticks_per_second) {
      const BodyState& state = driver_.state();
      const Vec3 spot = mover().pose_at(state.tick).apply(spot_);
      const bool is_there = horizontal_distance(spot, state.feet) < height_tolerance_m;
      driver_.apply({is_there ? Vec3{} : driver_.velocity_towards(spot, state.is_in_air())});
      airborne_ticks_ = state.carrier == carrier_ || state.is_standing() ? 0 : airborne_ticks_ + 1;
    }
    return ticks < std::ssize(states_) && states_[ticks].is_standing() ? std::optional(ticks) : std::nullopt;
  }

  InputDriver driver_;
  std::vector<BodyState> states_;
  Vec3 spot_;
  int carrier_;
  int arrival_ = 0;
  int airborne_ticks_ = 0;
};

class MoverRide final : public Ride {
 public:
  MoverRide(ReachModel& model, int mover, std::shared_ptr<Fleet> fleet)
      : model_(model), mover_(mover), fleet_(std::move(fleet)), moves_(moves_of(model.body(), model.world())) {}

  [[nodiscard]] int entrance() const override { return fleet_->entrances[mover_]; }
  [[nodiscard]] bool boards_by_itself() const override { return true; }
  [[nodiscard]] std::vector<int> outlets(const std::vector<bool>& is_open) override {
    std::vector<int> spans = spans_along(model_, mover_);
    std::erase_if(spans, [&](int span) { return !is_open[span]; });
    return spans;
  }
  [[nodiscard]] const RideRange& range(const std::vector<int>& outlets) override;
  [[nodiscard]] std::vector<int> targets_on_the_way() const override { return {}; }
  bool explore(Effort effort, const Frontier& frontier) override;

 private:
  [[nodiscard]] const MovingSolid& solid_of(int mover) const { return model_.world().movers()[mover]; }
  [[nodiscard]] const Boarding* boarding_of(int mover, const IsNew& is_new) const;
  [[nodiscard]] bool may_transfer_to(int other);
  void plan_hops();
  [[nodiscard]] Voyage& voyage(const Boarding& boarding, int spot);
  [[nodiscard]] bool hop_aboard(InputDriver& driver, int mover, int spot, int landing_tick, Round last);
  void add_boarding(int mover, Boarding boarding);
  void board(const IsNew& is_new);
  void board_by_throw(const IsNew& is_new);
  void transfer(const Boarding& boarding, int other);
  bool disembark(const Boarding& boarding, Effort effort, const Frontier& frontier,
                 const std::function<void(std::optional<int>)>& gain);
  [[nodiscard]] std::optional<int> leap_off(const Boarding& boarding, const MoverHop& hop, Round last,
                                            const IsNew& is_new);
  [[nodiscard]] std::optional<int> run_off(const Boarding& boarding, int goal);
  int record(const Boarding& boarding, std::span<const Input> aboard, std::span<const Input> onward, int end);

  ReachModel& model_;
  int mover_;
  std::shared_ptr<Fleet> fleet_;
  std::vector<MoveType> moves_;
  RideRange range_;
  std::tuple<std::size_t, int, std::vector<int>> range_key_;  // the spans, the targets and the outlets that it is for
  std::map<int, bool> may_transfer_;
  std::array<std::vector<std::vector<MoverHop>>, 2> hops_;  // by way
  int planned_nodes_ = 0;
  std::map<std::pair<const Boarding*, int>, Voyage> voyages_;
  std::set<std::tuple<const Boarding*, int, int>> tried_;  // null for a boarding; a node or a mover, and a tick
};

bool MoverRide::may_transfer_to(int other) {
  const auto [entry, is_new] = may_transfer_.try_emplace(other);
  if (is_new) entry->second = may_transfer(model_, mover_, other);
  return entry->second;
}

const RideRange& MoverRide::range(const std::vector<int>& outlets) {
  std::tuple key{model_.grid().spans().size(), model_.target_count(), outlets};
  if (range_key_ == key) return range_;
  range_key_ = std::move(key);
  range_ = range_of_mover(model_, mover_, outlets);
  std::erase_if(range_.targets, [&](int node) {
    const int other = model_.target(model_.graph().nodes()[node].target).mover;
    return other >= 0 && (other == mover_ || !may_transfer_to(other));
  });
  return range_;
}

const Boarding* MoverRide::boarding_of(int mover, const IsNew& is_new) const {
  const std::deque<Boarding>& all = fleet_->boardings[mover];
  const auto found = std::ranges::find_if(all, [&](const Boarding& boarding) { return !is_new(boarding.from); });
  return found == all.end() ? nullptr : &*found;
}

void MoverRide::plan_hops() {
  const int first = std::exchange(planned_nodes_, static_cast<int>(model_.graph().nodes().size()));
  if (first == planned_nodes_) return;
  for (const HopWay way : {HopWay::On, HopWay::Off}) {
    std::ranges::move(hops_of(model_, solid_of(mover_), fleet_->decks[mover_], way, first),
                      std::back_inserter(hops_.at(static_cast<std::size_t>(way))));
  }
}

Voyage& MoverRide::voyage(const Boarding& boarding, int spot) {
  return voyages_.try_emplace({&boarding, spot}, model_.controller(), boarding, fleet_->decks[mover_][spot])
      .first->second;
}

bool MoverRide::hop_aboard(InputDriver& driver, int mover, int spot, int landing_tick, Round last) {
  const auto spot_at = [&](int tick) { return solid_of(mover).pose_at(tick).apply(fleet_->decks[mover][spot]); };
  const Vec3 aim = spot_at(landing_tick);
  const Gap gap{.aim = aim, .heading = normalized(horizontal(aim - driver.state().feet)), .moving_aim = spot_at};
  Leaper leaper{driver, [&] { return driver.state().is_standing() && driver.state().carrier == mover; }};
  return cross_gap(leaper, moves_, gap, last);
}

void MoverRide::add_boarding(int mover, Boarding boarding) {
  record_move(model_, boarding.from, fleet_->entrances[mover], boarding.inputs);
  fleet_->boardings[mover].push_back(std::move(boarding));
}

void MoverRide::board(const IsNew& is_new) {
  const MovingSolid& solid = solid_of(mover_);
  // A spawn may stand on it.
  for (const int node : model_.off_centre_nodes()) {
    const BodyState start = model_.graph().nodes()[node].state();
    if (is_new(node) || !solid.swept_bounds().grown(model_.body().radius).contains(start.feet)) continue;
    if (const BodyState state = model_.controller().step(start, {}); state.is_standing() && state.carrier == mover_)
      return add_boarding(mover_, {node, {Input{}}, state});
  }
  for (const std::vector<MoverHop>& hops : hops_[0]) {
    for (const MoverHop& hop : hops) {
      if (is_new(hop.other) || !tried_.emplace(nullptr, hop.other, hop.tick).second) continue;
      InputDriver driver(model_.controller(), model_.graph().nodes()[hop.other].state());
      const Vec3 spot = solid.pose_at(hop.tick).apply(fleet_->decks[mover_][hop.spot]);
      const int flight = ticks_to_hop(model_.body(), driver.state().feet, spot) % solid.period();
      driver.wait((hop.tick - flight + solid.period()) % solid.period());
      if (hop_aboard(driver, mover_, hop.spot, hop.tick, Round::Uncommon))
        return add_boarding(mover_, {hop.other, driver.inputs(), driver.state()});
    }
  }
}

void MoverRide::board_by_throw(const IsNew& is_new) {
  const MoveGraph& graph = model_.graph();
  for (const Move& move : graph.moves()) {
    const int target = graph.nodes()[move.to].target;
    if (target < 0 || target >= model_.launcher_count() || move.is_cut || move.period > 0 || is_new(move.from) ||
        graph.nodes()[move.from].target >= 0 || !tried_.emplace(nullptr, move.from, -1 - target).second)
      continue;
    InputDriver driver(model_.controller(), graph.nodes()[move.from].state());
    if (throw_aboard(driver, move.inputs, mover_, fleet_->decks[mover_].front()))
      return add_boarding(mover_, {move.from, driver.inputs(), driver.state()});
  }
}

void MoverRide::transfer(const Boarding& boarding, int other) {
  const MovingSolid& own = solid_of(mover_);
  const MovingSolid& next = solid_of(other);
  const Body& body = model_.body();
  const double range =
      jump_range(body, -std::min(survivable_drop(body), own.swept_bounds().max.y - next.swept_bounds().min.y));
  if (!tried_.emplace(&boarding, -1 - other, 0).second ||
      own.swept_bounds().grown(up(infinity)).gap_squared(next.swept_bounds()) > square(2 * range + body.radius))
    return;
  // The hops are planned from time 0, so the movers must be in step as they were then.
  const auto round =
      static_cast<int>(std::min<std::int64_t>(std::lcm<std::int64_t>(own.period(), next.period()), max_wait_ticks));
  for (const MoverHop& hop : hops_between(body, own, fleet_->decks[mover_], next, fleet_->decks[other])) {
    Voyage& aboard = voyage(boarding, hop.spot);
    const std::optional<int> ticks = aboard.ticks_until(hop.tick, round);
    if (!ticks) continue;
    InputDriver driver(model_.controller(), aboard.state_after(*ticks));
    const Vec3 spot = next.pose_at(driver.state().tick).apply(fleet_->decks[other][hop.other]);
    if (!hop_aboard(driver, other, hop.other, driver.state().tick + ticks_to_hop(body, driver.state().feet, spot),
                    Round::Uncommon))
      continue;
    Boarding onward{boarding.from, boarding.inputs, driver.state()};
    std::ranges::copy(aboard.inputs_for(*ticks), std::back_inserter(onward.inputs));
    std::ranges::copy(driver.inputs(), std::back_inserter(onward.inputs));
    return add_boarding(other, std::move(onward));
  }
}

int MoverRide::record(const Boarding& boarding, std::span<const Input> aboard, std::span<const Input> onward, int end) {
  std::vector<Input> inputs = boarding.inputs;
  inputs.insert(inputs.end(), aboard.begin(), aboard.end());
  inputs.insert(inputs.end(), onward.begin(), onward.end());
  record_move(model_, boarding.from, end, std::move(inputs));
  return end;
}

std::optional<int> MoverRide::leap_off(const Boarding& boarding, const MoverHop& hop, Round last, const IsNew& is_new) {
  const int index = model_.graph().nodes()[hop.other].target;
  const Target* target = index < 0 ? nullptr : &model_.target(index);
  Voyage& aboard = voyage(boarding, hop.spot);
  if (const std::optional<int> ticks = target != nullptr ? aboard.ticks_to_touch(*target) : std::nullopt)
    return record(boarding, aboard.inputs_for(*ticks), {}, hop.other);
  const Vec3 aim = feet_for(model_, hop.other);
  const MovingSolid& solid = solid_of(mover_);
  // A leap goes furthest just before the mover turns back, while it still has its speed.
  for (const int lead :
       {1, ticks_to_hop(model_.body(), solid.pose_at(hop.tick).apply(fleet_->decks[mover_][hop.spot]), aim) / 2 +
               steadying_ticks}) {
    const std::optional<int> ticks = aboard.ticks_until(hop.tick - lead, solid.period());
    if (!ticks) continue;
    InputDriver driver(model_.controller(), aboard.state_after(*ticks), target);
    std::optional<int> end;
    Leaper leaper{driver, [&] {
                    const BodyState& state = driver.state();
                    if (!driver.has_touched() && (!state.is_standing() || !model_.grid().covers(state.feet)))
                      return false;
                    // It may have come down where the mover passes.
                    if (!model_.world().is_calm(model_.body(), state.feet)) driver.walk_towards(aim);
                    end = driver.has_touched() ? hop.other : model_.walk_to_node(driver);
                    return end && is_new(*end);
                  }};
    const Gap gap{
        .aim = aim, .heading = normalized(horizontal(aim - driver.state().feet)), .ends_in_a_touch = target != nullptr};
    if (cross_gap(leaper, moves_, gap, last)) return record(boarding, aboard.inputs_for(*ticks), driver.inputs(), *end);
  }
  return std::nullopt;
}

// Into the void, or to its death.
std::optional<int> MoverRide::run_off(const Boarding& boarding, int goal) {
  const int period = solid_of(mover_).period();
  for (int i = 0; i < run_off_phases * run_off_bearings; ++i) {
    Voyage& aboard = voyage(boarding, 0);
    const std::optional<int> ticks = aboard.ticks_until(period * (i / run_off_bearings) / run_off_phases, period);
    if (!ticks) continue;
    InputDriver driver(model_.controller(), aboard.state_after(*ticks),
                       &model_.target(model_.graph().nodes()[goal].target));
    const Input running{heading_of(2 * std::numbers::pi * i / run_off_bearings) * model_.body().speed};
    for (int tick = 0; tick < 10 * ticks_per_second && !driver.has_ended(); ++tick) {
      driver.apply(running);
      if (driver.state().is_standing() && driver.state().carrier < 0) break;
    }
    if (driver.has_touched()) return record(boarding, aboard.inputs_for(*ticks), driver.inputs(), goal);
  }
  return std::nullopt;
}

// It stops at new ground of some size, since the flood finds the ways on from there far sooner. Returns whether it did.
bool MoverRide::disembark(const Boarding& boarding, Effort effort, const Frontier& frontier,
                          const std::function<void(std::optional<int>)>& gain) {
  const IsNew& is_new = frontier.is_new;
  const MoveGraph& graph = model_.graph();
  for (const std::vector<MoverHop>& hops : hops_[1]) {
    const int goal = hops.front().other;
    const Shore shore{.is_sought = frontier.is_sought(goal),
                      .is_notable = graph.area_of(graph.component_of(goal)) >= notable_shore_m2,
                      .is_near = hops.front().effort <= widest_gap(model_.body(), 0)};
    if (graph.nodes()[goal].target >= 0 && !shore.is_sought) continue;
    for (const MoverHop& hop : std::span(hops).first(shore.hops_worth(effort, hops.size()))) {
      if (!is_new(goal) || !tried_.emplace(&boarding, hop.other, hop.tick).second) continue;
      gain(leap_off(boarding, hop, shore.is_promising() ? Round::Uncommon : Round::Common, is_new));
      if (shore.is_notable && !is_new(goal)) return true;
    }
  }
  return false;
}

bool MoverRide::explore(Effort effort, const Frontier& frontier) {
  const IsNew& is_new = frontier.is_new;
  if (fleet_->decks[mover_].empty()) return false;
  plan_hops();
  bool has_gained = false;
  const auto gain = [&](std::optional<int> node) {
    has_gained = has_gained || (node && is_new(*node));
    if (node) frontier.reach(*node);
  };
  if (boarding_of(mover_, is_new) == nullptr) board(is_new);
  if (boarding_of(mover_, is_new) == nullptr && effort == Effort::Aimed) board_by_throw(is_new);
  const Boarding* boarding = boarding_of(mover_, is_new);
  if (boarding == nullptr) return false;
  gain(entrance());

  if (disembark(*boarding, effort, frontier, gain)) return true;
  for (int other = 0; other < std::ssize(fleet_->decks) && effort == Effort::Aimed; ++other) {
    if (other == mover_ || boarding_of(other, is_new) != nullptr) continue;
    transfer(*boarding, other);
    if (boarding_of(other, is_new) != nullptr) gain(fleet_->entrances[other]);
  }
  for (const int target : {model_.void_target(), model_.death_target()}) {
    const int node = target < 0 || effort == Effort::Fan ? -1 : model_.node_of_target(target);
    if (node >= 0 && is_new(node) && frontier.is_sought(node) && tried_.emplace(boarding, node, 0).second)
      gain(run_off(*boarding, node));
  }
  return has_gained;
}

void add_movers(ReachModel& model, std::vector<std::unique_ptr<Ride>>& rides) {
  const auto fleet = std::make_shared<Fleet>();
  const std::vector<MovingSolid>& movers = model.world().movers();
  fleet->boardings.resize(movers.size());
  for (int mover = 0; mover < std::ssize(movers); ++mover) {
    const Box& swept = movers[mover].swept_bounds();
    fleet->decks.push_back(deck_of(movers[mover], model.body()));
    fleet->entrances.push_back(model.add_target({.points = {swept.min, swept.max}, .mover = mover}));
    rides.push_back(std::make_unique<MoverRide>(model, mover, fleet));
  }
}

}  // namespace

MoveType mover_move() {
  return {.is_in_play = [](const Body&, const World& world) { return !world.movers().empty(); },
          .may_end_fall = true,
          .add_rides = add_movers};
}

}  // namespace levelproof
