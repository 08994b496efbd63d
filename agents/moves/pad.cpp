#include "agents/moves/pad.h"

#include <map>
#include <set>

#include "agents/moves/move_type.h"
#include "agents/moves/pad_sides.h"
#include "agents/moves/throw_range.h"

namespace levelproof {
namespace {

constexpr int max_ride_ticks = 1200;
constexpr int approaches = 4;  // of a pad, from which it is walked into
constexpr double entry_range_m = 1;
// Aims that would take more than this share of the body's steering are not tried. A wall may help, so it is above 1.
constexpr double max_steering_share = 1.6;
constexpr std::size_t aims_per_component = 4;
constexpr double aim_spacing_m = 1.5;
constexpr double notable_landing_m2 = 1;
// The aims are sought again once the grid has grown by this factor.
constexpr double grid_growth = 1.1;

struct RideStyle {
  double coasts;  // share of the rise for which it coasts, to clear obstacles
  double haste;   // it means to be there in this share of the time that it has
  bool is_on_the_rise = false;
};

// The commonest come first.
constexpr std::array ride_styles{RideStyle{0, 0.9}, RideStyle{0.7, 0.9},   RideStyle{0, 1, true},
                                 RideStyle{0, 0.5}, RideStyle{0.4, 0.7},   RideStyle{1, 0.7},
                                 RideStyle{0, 1},   RideStyle{infinity, 1}};
constexpr std::size_t common_styles = 2;

// s until a throw passes a height that is `rise` above it; until its apex, if it never does.
double time_to_height(double rise, double rise_speed, double gravity, bool is_on_the_rise) {
  const double root = std::sqrt(std::max(0.0, square(rise_speed) - 2 * gravity * rise));
  const bool is_ahead = is_on_the_rise && rise_speed > root;
  return std::max(tick_s, (rise_speed + (is_ahead ? -root : root)) / gravity);
}

// How much of its steering the body needs to come down on the point.
double steering_share(const Body& body, const Throw& start, const Vec3& point) {
  const Vec3 from = start.feet.centre();
  const double time = time_to_height(point.y - start.feet.max.y, start.velocity.y, body.gravity, false);
  const double leeway =
      body.air_acceleration * square(time) / 2 + length(horizontal(start.feet.size())) / 2 + body.radius;
  return horizontal_distance(from + start.velocity * time, point) / leeway;
}

// Steps until the body stands, or comes back to the same launcher. `steer` gets the state.
template <typename Steer>
void ride(InputDriver& driver, const Steer& steer) {
  const int launcher = driver.state().launcher;
  bool has_left = false;
  for (int tick = 0; tick < max_ride_ticks && !driver.has_ended() && !driver.state().is_standing(); ++tick) {
    const Vec3 before = driver.state().feet;
    driver.apply(steer(driver.state()));
    if ((has_left && driver.state().launcher == launcher) || driver.state().feet == before) return;
    has_left = has_left || driver.state().launcher != launcher;
  }
}

void ride_to(InputDriver& driver, const Vec3& aim, const RideStyle& style) {
  const double first_rise_speed = driver.state().velocity.y;
  const double gravity = driver.body().gravity;
  ride(driver, [&](const BodyState& state) {
    if (std::isinf(style.coasts) || state.velocity.y > std::max(0.0, first_rise_speed) * (1 - style.coasts))
      return coasting(state);
    const double time = time_to_height(aim.y - state.feet.y, state.velocity.y, gravity, style.is_on_the_rise);
    return Input{horizontal(aim - state.feet) / std::max(tick_s, time * style.haste)};
  });
}

class LauncherRide final : public Ride {
 public:
  LauncherRide(ReachModel& model, int launcher) : model_(model), launcher_(launcher) {}

  [[nodiscard]] int entrance() const override { return model_.node_of_target(launcher_); }
  [[nodiscard]] std::vector<int> outlets(const std::vector<bool>& is_open) override {
    return is_teleporter() ? exit_spans() : sides_of(launcher_).outlets_from(is_open);
  }
  [[nodiscard]] const RideRange& range(const std::vector<int>& outlets) override;
  [[nodiscard]] std::vector<int> targets_on_the_way() const override { return targets_within(model_, launcher_); }
  bool explore(Effort effort, const Frontier& frontier) override;

 private:
  // A run that ends as the launcher acts.
  struct Entry {
    int from;
    std::vector<Input> inputs;
    BodyState state;
  };

  [[nodiscard]] bool is_teleporter() const { return model_.world().zones().launchers()[launcher_].exit.has_value(); }
  [[nodiscard]] std::vector<int> exit_spans();
  [[nodiscard]] const PadSides& sides_of(int pad);
  [[nodiscard]] std::vector<Entry> entries_of(const IsNew& is_new);
  [[nodiscard]] std::vector<Entry> find_walks_in();
  [[nodiscard]] const std::vector<int>& aims(const std::vector<Entry>& entries);
  [[nodiscard]] std::vector<int> fan_out(const Entry& entry);
  // Fans out from the entries that have not been tried yet.
  std::vector<int> fan_out_from_new(const std::vector<Entry>& entries);
  [[nodiscard]] std::optional<int> aim_at(const Entry& entry, int goal, bool tries_hard, const IsNew& is_new);
  [[nodiscard]] std::optional<int> land_on_node(InputDriver& driver);
  int record(const Entry& entry, const InputDriver& driver, int end);

  ReachModel& model_;
  int launcher_;
  std::optional<PadSides> sides_;  // of this pad, or of the one that this teleporter lets out into
  RideRange range_;
  std::vector<int> range_outlets_;
  std::size_t range_spans_ = 0;  // of the grid, and the number of targets, when the range was found
  int range_targets_ = 0;
  std::vector<int> aims_;  // nodes, the easiest first
  std::size_t aims_spans_ = 0;
  int aims_targets_ = 0;
  std::optional<std::vector<Entry>> walks_in_;
  std::set<std::pair<int, int>> tried_;  // the node before the launcher, and the goal; below 0 for a fan
};

std::vector<int> LauncherRide::exit_spans() {
  const Vec3 exit = throw_of(model_, launcher_).feet.min;
  const Zones& zones = model_.world().zones();
  // An exit inside a pad has no span, and the nearest may be behind a floor.
  if (const int pad = zones.launcher_at(model_.body(), exit); pad >= 0 && !zones.launchers()[pad].exit)
    return sides_of(pad).outlets_from(std::array{exit});
  const int span = model_.grid().covers(exit) ? model_.grid().span_at(exit) : -1;
  return span < 0 ? std::vector<int>{} : std::vector{span};
}

const PadSides& LauncherRide::sides_of(int pad) {
  return sides_ ? *sides_ : sides_.emplace(model_, pad, throw_of(model_, pad).feet);
}

const RideRange& LauncherRide::range(const std::vector<int>& outlets) {
  if (range_spans_ != model_.grid().spans().size() || range_targets_ != model_.target_count() ||
      range_outlets_ != outlets) {
    range_ = range_of_throw(model_, launcher_, outlets);
    range_outlets_ = outlets;
    range_spans_ = model_.grid().spans().size();
    range_targets_ = model_.target_count();
  }
  return range_;
}

std::vector<LauncherRide::Entry> LauncherRide::find_walks_in() {
  const Target& zone = model_.target(launcher_);
  const Vec3 middle = zone.bounds().centre();
  const LargeVector<Node>& nodes = model_.graph().nodes();
  std::map<std::pair<long, int>, int> nearest;  // by side and component
  model_.for_each_node_in(throw_of(model_, launcher_).feet.grown(entry_range_m), [&](int node) {
    const Vec3 offset = nodes[node].feet - middle;
    const long side =
        (std::lround(std::atan2(offset.z, offset.x) * approaches / (2 * std::numbers::pi)) + approaches) % approaches;
    int& best = nearest.try_emplace({side, model_.graph().component_of(node)}, node).first->second;
    if (length(offset) < distance(nodes[best].feet, middle)) best = node;
  });
  std::vector<Entry> entries;
  for (const auto& [key, node] : nearest) {
    InputDriver driver(model_.controller(), nodes[node].state(), &zone);
    driver.walk_towards(middle);
    if (driver.has_touched()) entries.push_back({node, driver.inputs(), driver.state()});
  }
  return entries;
}

std::vector<LauncherRide::Entry> LauncherRide::entries_of(const IsNew& is_new) {
  std::vector<Entry> entries;
  // A teleporter lets the body go in one way, however it came in.
  if (!is_teleporter()) {
    if (!walks_in_) walks_in_ = find_walks_in();
    std::ranges::copy_if(*walks_in_, std::back_inserter(entries),
                         [&](const Entry& entry) { return !is_new(entry.from); });
  }
  for (const Move& move : model_.graph().moves()) {
    if (!entries.empty()) break;
    if (move.to != entrance() || move.is_cut || is_new(move.from)) continue;
    InputDriver driver(model_.controller(), model_.graph().nodes()[move.from].state());
    driver.play(move.inputs);
    entries.push_back({move.from, move.inputs, driver.state()});
  }
  return entries;
}

const std::vector<int>& LauncherRide::aims(const std::vector<Entry>& entries) {
  const std::size_t spans = model_.grid().spans().size();
  if (aims_targets_ == model_.target_count() &&
      static_cast<double>(spans) < grid_growth * static_cast<double>(aims_spans_))
    return aims_;
  aims_spans_ = spans;
  aims_targets_ = model_.target_count();

  const MoveGraph& graph = model_.graph();
  const Throw start = throw_of(model_, launcher_);
  std::vector<std::pair<double, int>> shares;
  std::vector<Vec3> ways_in;
  ways_in.reserve(entries.size());
  for (const Entry& entry : entries) ways_in.push_back(entry.state.feet);
  for (const int foothold :
       range(is_teleporter() ? exit_spans() : sides_of(launcher_).outlets_from(ways_in)).footholds) {
    const int node = model_.node_on(foothold);
    const double share = node < 0 ? infinity : steering_share(model_.body(), start, graph.nodes()[node].feet);
    if (share <= max_steering_share) shares.emplace_back(share, node);
  }
  std::ranges::sort(shares);
  aims_ = range_.targets;
  std::map<int, std::vector<Vec3>> taken;  // by component
  for (const auto& entry : shares) {
    const Vec3& feet = graph.nodes()[entry.second].feet;
    std::vector<Vec3>& others = taken[graph.component_of(entry.second)];
    const auto is_near = [&](const Vec3& other) { return distance(other, feet) < aim_spacing_m; };
    if (others.size() == aims_per_component || std::ranges::any_of(others, is_near)) continue;
    others.push_back(feet);
    aims_.push_back(entry.second);
  }
  return aims_;
}

std::optional<int> LauncherRide::land_on_node(InputDriver& driver) {
  if (!driver.state().is_alive() && model_.death_target() >= 0) return model_.node_of_target(model_.death_target());
  if (driver.state().fate == Fate::FellOut && model_.void_target() >= 0)
    return model_.node_of_target(model_.void_target());
  if (!driver.state().is_standing() || !model_.grid().covers(driver.state().feet)) return std::nullopt;
  return model_.walk_to_node(driver);
}

int LauncherRide::record(const Entry& entry, const InputDriver& driver, int end) {
  std::vector<Input> inputs = entry.inputs;
  std::ranges::copy(driver.inputs(), std::back_inserter(inputs));
  record_move(model_, entry.from, end, std::move(inputs));
  return end;
}

// An entry is tried only once, so this records every component that it gets to, new or not.
std::vector<int> LauncherRide::fan_out(const Entry& entry) {
  std::vector<int> ends;
  for (int bearing = -1; bearing < fan_bearings; ++bearing) {
    InputDriver driver(model_.controller(), entry.state);
    ride_towards(driver, bearing);
    const std::optional<int> end = land_on_node(driver);
    const auto is_there = [&](int node) {
      return model_.graph().component_of(node) == model_.graph().component_of(*end);
    };
    if (end && !is_there(entry.from) && std::ranges::none_of(ends, is_there))
      ends.push_back(record(entry, driver, *end));
  }
  return ends;
}

std::optional<int> LauncherRide::aim_at(const Entry& entry, int goal, bool tries_hard, const IsNew& is_new) {
  const int index = model_.graph().nodes()[goal].target;
  const Target* target = index < 0 ? nullptr : &model_.target(index);
  const Vec3 aim = target == nullptr ? model_.aim_for(goal) : target->bounds().centre() - up(model_.body().height / 3);
  for (const RideStyle& style : std::span(ride_styles).first(tries_hard ? ride_styles.size() : common_styles)) {
    if (style.is_on_the_rise && target == nullptr) continue;
    InputDriver driver(model_.controller(), entry.state, target);
    ride_to(driver, aim, style);
    const std::optional<int> end = driver.has_touched() ? goal : land_on_node(driver);
    if (driver.has_touched()) return record(entry, driver, goal);
    if (end && is_new(*end)) return record(entry, driver, *end);
  }
  return std::nullopt;
}

std::vector<int> LauncherRide::fan_out_from_new(const std::vector<Entry>& entries) {
  std::vector<int> ends;
  for (const Entry& entry : entries) {
    if (tried_.insert({entry.from, -2 - std::max(model_.void_target(), model_.death_target())}).second)
      std::ranges::copy(fan_out(entry), std::back_inserter(ends));
  }
  return ends;
}

bool LauncherRide::explore(Effort effort, const Frontier& frontier) {
  const IsNew& is_new = frontier.is_new;
  const std::vector<Entry> entries = entries_of(is_new);
  bool has_gained = false;
  const auto gain = [&](int node) {
    has_gained = has_gained || is_new(node);
    frontier.reach(node);
  };
  if (effort == Effort::Fan) {
    std::ranges::for_each(fan_out_from_new(entries), gain);
    return has_gained;
  }
  if (entries.empty()) return false;
  for (const int goal : aims(entries)) {
    const int target = model_.graph().nodes()[goal].target;
    if (!is_new(goal) || (target >= 0 && (model_.target(target).is_void() || !frontier.is_sought(goal)))) continue;
    const bool tries_hard =
        frontier.is_sought(goal) || model_.graph().area_of(model_.graph().component_of(goal)) >= notable_landing_m2;
    for (const Entry& entry :
         std::span(entries).first(tries_hard ? entries.size() : std::min<std::size_t>(1, entries.size()))) {
      if (!is_new(goal) || tried_.contains({entry.from, goal})) continue;
      const std::optional<int> end = aim_at(entry, goal, tries_hard, is_new);
      if (end) gain(*end);
      if (!end) tried_.insert({entry.from, goal});
    }
  }
  return has_gained;
}

}  // namespace

void ride_towards(InputDriver& driver, int bearing) {
  const Vec3 push = heading_of(2 * std::numbers::pi * bearing / fan_bearings) * (bearing < 0 ? 0 : driver.body().speed);
  ride(driver, [&](const BodyState& state) { return Input{coasting(state).velocity + push}; });
}

MoveType pad_move() {
  return {.is_in_play = [](const Body& body,
                           const World& world) { return body.rides && !world.zones().launchers().empty(); },
          .may_end_fall = true,
          .add_rides =
              [](ReachModel& model, std::vector<std::unique_ptr<Ride>>& rides) {
                for (int launcher = 0; launcher < model.launcher_count(); ++launcher)
                  rides.push_back(std::make_unique<LauncherRide>(model, launcher));
              }};
}

}  // namespace levelproof
