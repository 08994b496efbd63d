#include "agents/moves/launchers.h"

namespace levelproof {
namespace {

constexpr int most_ride_ticks = 1200;
constexpr int sides = 4;  // of a pad, from which it is walked into
constexpr double doorstep_m = 1;
// Aims that would take more than this share of the body's steering are not tried. A wall may help, so it is above 1.
constexpr double most_steering_share = 1.6;
constexpr std::size_t aims_per_place = 4;
constexpr double aim_spacing_m = 1.5;
constexpr double notable_area_m2 = 1;
// The aims are sought again once the grid has grown by this factor.
constexpr double grid_growth = 1.1;

struct RideStyle {
  double coasts;  // share of the rise for which it keeps its hands off, to clear what is in the way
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

// Until the body stands, or comes back to the same launcher. `steer` gets the state.
template <typename Steer>
void ride(Pilot& pilot, const Steer& steer) {
  const int launcher = pilot.state().launcher;
  bool has_left = false;
  for (int tick = 0; tick < most_ride_ticks && !pilot.has_ended() && !pilot.state().is_standing(); ++tick) {
    const Vec3 before = pilot.state().feet;
    pilot.apply(steer(pilot.state()));
    if ((has_left && pilot.state().launcher == launcher) || pilot.state().feet == before) return;
    has_left = has_left || pilot.state().launcher != launcher;
  }
}

void ride_to(Pilot& pilot, const Vec3& aim, const RideStyle& style) {
  const double first_rise_speed = pilot.state().velocity.y;
  const double gravity = pilot.body().gravity;
  ride(pilot, [&](const BodyState& state) {
    if (std::isinf(style.coasts) || state.velocity.y > std::max(0.0, first_rise_speed) * (1 - style.coasts))
      return coasting(state);
    const double time = time_to_height(aim.y - state.feet.y, state.velocity.y, gravity, style.is_on_the_rise);
    return Input{horizontal(aim - state.feet) / std::max(tick_s, time * style.haste)};
  });
}

}  // namespace

void ride_towards(Pilot& pilot, int bearing) {
  const Vec3 push = heading_of(2 * std::numbers::pi * bearing / fan_bearings) * (bearing < 0 ? 0 : pilot.body().speed);
  ride(pilot, [&](const BodyState& state) { return Input{coasting(state).velocity + push}; });
}

const ThrowRange& Rides::range_of(int launcher) {
  Knowledge& known = known_[launcher];
  if (known.spans != ground_.grid().spans().size() || known.targets != ground_.target_count()) {
    known.range = range_of_throw(ground_, launcher);
    known.spans = ground_.grid().spans().size();
    known.targets = ground_.target_count();
  }
  return known.range;
}

int Rides::way_in(int launcher, const IsNew& is_new) const {
  for (const Move& move : ground_.graph().moves()) {
    if (move.to == ground_.node_of_target(launcher) && !move.is_cut && !is_new(move.from)) return move.from;
  }
  return -1;
}

std::vector<Rides::Entry> Rides::find_walks_in(int launcher) {
  const Target& zone = ground_.target(launcher);
  const Vec3 middle = zone.bounds().centre();
  const std::vector<Node>& nodes = ground_.graph().nodes();
  std::map<std::pair<long, int>, int> nearest;  // by side and place
  ground_.for_each_node_in(throw_of(ground_, launcher).feet.grown(doorstep_m), [&](int node) {
    const Vec3 way = nodes[node].feet - middle;
    const long side = (std::lround(std::atan2(way.z, way.x) * sides / (2 * std::numbers::pi)) + sides) % sides;
    int& best = nearest.try_emplace({side, ground_.graph().place_of(node)}, node).first->second;
    if (length(way) < distance(nodes[best].feet, middle)) best = node;
  });
  std::vector<Entry> entries;
  for (const auto& [key, node] : nearest) {
    Pilot pilot(ground_.walker(), nodes[node].state(), &zone);
    pilot.walk_towards(middle);
    if (pilot.has_touched()) entries.push_back({node, pilot.inputs(), pilot.state()});
  }
  return entries;
}

std::vector<Rides::Entry> Rides::entries_of(int launcher, const IsNew& is_new) {
  std::vector<Entry> entries;
  // A teleporter lets the body go in one way, however it came in.
  if (!ground_.world().zones().launchers()[launcher].exit) {
    std::optional<std::vector<Entry>>& walks_in = known_[launcher].walks_in;
    if (!walks_in) walks_in = find_walks_in(launcher);
    std::ranges::copy_if(*walks_in, std::back_inserter(entries),
                         [&](const Entry& entry) { return !is_new(entry.from); });
  }
  for (const Move& move : ground_.graph().moves()) {
    if (!entries.empty()) break;
    if (move.to != ground_.node_of_target(launcher) || move.is_cut || is_new(move.from)) continue;
    Pilot pilot(ground_.walker(), ground_.graph().nodes()[move.from].state());
    pilot.play(move.inputs);
    entries.push_back({move.from, move.inputs, pilot.state()});
  }
  return entries;
}

const std::vector<int>& Rides::aims_of(int launcher) {
  Knowledge& known = known_[launcher];
  const std::size_t spans = ground_.grid().spans().size();
  if (known.aims_targets == ground_.target_count() &&
      static_cast<double>(spans) < grid_growth * static_cast<double>(known.aims_spans))
    return known.aims;
  known.aims_spans = spans;
  known.aims_targets = ground_.target_count();

  const MoveGraph& graph = ground_.graph();
  const Throw start = throw_of(ground_, launcher);
  std::vector<std::pair<double, int>> shares;
  for (const int foothold : range_of(launcher).footholds) {
    const int node = ground_.node_on(foothold);
    const double share = node < 0 ? infinity : steering_share(ground_.body(), start, graph.nodes()[node].feet);
    if (share <= most_steering_share) shares.emplace_back(share, node);
  }
  std::ranges::sort(shares);
  known.aims = known.range.targets;
  std::map<int, std::vector<Vec3>> taken;  // by place
  for (const auto& entry : shares) {
    const Vec3& feet = graph.nodes()[entry.second].feet;
    std::vector<Vec3>& others = taken[graph.place_of(entry.second)];
    const auto is_near = [&](const Vec3& other) { return distance(other, feet) < aim_spacing_m; };
    if (others.size() == aims_per_place || std::ranges::any_of(others, is_near)) continue;
    others.push_back(feet);
    known.aims.push_back(entry.second);
  }
  return known.aims;
}

std::optional<int> Rides::alight(Pilot& pilot) {
  if (pilot.state().fate == Fate::FellOut && ground_.void_target() >= 0)
    return ground_.node_of_target(ground_.void_target());
  if (!pilot.state().is_standing() || !ground_.grid().covers(pilot.state().feet)) return std::nullopt;
  return ground_.walk_to_node(pilot);
}

int Rides::record(const Entry& entry, const Pilot& pilot, int end) {
  std::vector<Input> inputs = entry.inputs;
  std::ranges::copy(pilot.inputs(), std::back_inserter(inputs));
  record_move(ground_, entry.from, end, std::move(inputs));
  return end;
}

// It is tried once, so it keeps every place that it gets to, new or not.
std::vector<int> Rides::fan_out(const Entry& entry) {
  std::vector<int> ends;
  for (int bearing = -1; bearing < fan_bearings; ++bearing) {
    Pilot pilot(ground_.walker(), entry.state);
    ride_towards(pilot, bearing);
    const std::optional<int> end = alight(pilot);
    const auto is_there = [&](int node) { return ground_.graph().place_of(node) == ground_.graph().place_of(*end); };
    if (end && !is_there(entry.from) && std::ranges::none_of(ends, is_there))
      ends.push_back(record(entry, pilot, *end));
  }
  return ends;
}

std::optional<int> Rides::aim_at(const Entry& entry, int goal, bool tries_hard, const IsNew& is_new) {
  const int index = ground_.graph().nodes()[goal].target;
  const Target* target = index < 0 ? nullptr : &ground_.target(index);
  const Vec3 aim =
      target == nullptr ? ground_.aim_for(goal) : target->bounds().centre() - up(ground_.body().height / 3);
  for (const RideStyle& style : std::span(ride_styles).first(tries_hard ? ride_styles.size() : common_styles)) {
    if (style.is_on_the_rise && target == nullptr) continue;
    Pilot pilot(ground_.walker(), entry.state, target);
    ride_to(pilot, aim, style);
    const std::optional<int> end = pilot.has_touched() ? goal : alight(pilot);
    if (pilot.has_touched()) return record(entry, pilot, goal);
    if (end && is_new(*end)) return record(entry, pilot, *end);
  }
  return std::nullopt;
}

std::vector<int> Rides::fan_out_from_new(int launcher, const std::vector<Entry>& entries) {
  std::vector<int> ends;
  for (const Entry& entry : entries) {
    if (tried_.insert({launcher, entry.from, ground_.void_target() < 0 ? -1 : -2}).second)
      std::ranges::copy(fan_out(entry), std::back_inserter(ends));
  }
  return ends;
}

bool Rides::explore(int launcher, Effort effort, const IsNew& is_new, const std::function<bool(int node)>& is_sought,
                    const std::function<void(int node)>& reached) {
  const std::vector<Entry> entries = entries_of(launcher, is_new);
  bool has_gained = false;
  const auto gain = [&](int node) {
    has_gained = has_gained || is_new(node);
    reached(node);
  };
  if (effort == Effort::Fan) {
    std::ranges::for_each(fan_out_from_new(launcher, entries), gain);
    return has_gained;
  }
  for (const int goal : aims_of(launcher)) {
    const int target = ground_.graph().nodes()[goal].target;
    if (!is_new(goal) || (target >= 0 && (target == ground_.void_target() || !is_sought(goal)))) continue;
    const bool tries_hard =
        is_sought(goal) || ground_.graph().area_of(ground_.graph().place_of(goal)) >= notable_area_m2;
    for (const Entry& entry :
         std::span(entries).first(tries_hard ? entries.size() : std::min<std::size_t>(1, entries.size()))) {
      if (!is_new(goal) || tried_.contains({launcher, entry.from, goal})) continue;
      const std::optional<int> end = aim_at(entry, goal, tries_hard, is_new);
      if (end) gain(*end);
      if (!end) tried_.insert({launcher, entry.from, goal});
    }
  }
  return has_gained;
}

}  // namespace levelproof
