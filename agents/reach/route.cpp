#include "agents/reach/route.h"

namespace levelproof {
namespace {

constexpr double same_place_m = 0.01;
constexpr std::size_t shortest_shortcut_ticks = 4;

const Target* target_of(const ReachModel& model, int node) {
  const int target = model.graph().nodes()[node].target;
  return target < 0 ? nullptr : &model.target(target);
}

bool ends_alike(const InputDriver& driver, const Route::Leg& leg, const BodyState& end) {
  return leg.ends_at != nullptr
             ? driver.has_touched()
             : driver.state().is_standing() && distance(driver.state().feet, end.feet) < same_place_m;
}

// The last state up to `limit` in which the body stands, or `from` if there is none after it.
std::size_t last_standing(const std::vector<BodyState>& states, std::size_t from, std::size_t limit) {
  std::size_t index = std::min(limit, states.size() - 1);
  while (index > from && !states[index].is_standing()) --index;
  return index;
}

// Walks straight to the furthest state that it can, found by doubling the look-ahead and then halving the step.
std::size_t walk_far(InputDriver& driver, const std::vector<BodyState>& states, std::size_t from, std::size_t limit) {
  const InputDriver::Checkpoint start = driver.checkpoint();
  std::size_t best = from;
  std::size_t stride = shortest_shortcut_ticks;
  for (bool is_growing = true; stride >= shortest_shortcut_ticks / 2 && best < limit;) {
    const std::size_t ahead = last_standing(states, best, std::min(best + stride, limit));
    const bool arrived = ahead > best && driver.walk_to(states[ahead].feet, InputDriver::Course::Straight);
    if (driver.has_touched()) return ahead;
    driver.rewind(start);
    if (arrived) best = ahead;
    is_growing = is_growing && arrived;
    stride = is_growing ? 2 * stride : stride / 2;
  }
  if (best > from) driver.walk_to(states[best].feet, InputDriver::Course::Straight);
  return best;
}

// No shortcut runs past a multiple of `window` ticks.
void shorten(CharacterController& controller, Route::Leg& leg, std::size_t window) {
  const std::vector<BodyState> states = replay(controller, leg);
  InputDriver driver(controller, leg.start, leg.ends_at);
  for (std::size_t at = 0; at < leg.inputs.size() && !driver.has_ended();) {
    const std::size_t limit = std::min(leg.inputs.size(), (at / window + 1) * window);
    const std::size_t ahead = states[at].is_standing() ? walk_far(driver, states, at, limit) : at;
    if (ahead == at) driver.apply(leg.inputs[at]);
    at = std::max(ahead, at + 1);
  }
  if (ends_alike(driver, leg, states.back())) leg.inputs = driver.inputs();
}

}  // namespace

std::vector<BodyState> replay(CharacterController& controller, const Route::Leg& leg) {
  std::vector<BodyState> states{leg.start};
  states.reserve(leg.inputs.size() + 1);
  for (const Input& input : leg.inputs) states.push_back(controller.step(states.back(), input));
  return states;
}

std::vector<BodyState> replay(CharacterController& controller, const Route& route) {
  std::vector<BodyState> states;
  for (const Route::Leg& leg : route.legs) std::ranges::copy(replay(controller, leg), std::back_inserter(states));
  return states;
}

bool can_follow(CharacterController& follower, const BodyState& start, CharacterController& leader,
                const Route& route) {
  if (route.legs.size() != 1) return false;
  const Route::Leg& leg = route.legs.front();
  const std::vector<BodyState> states = replay(leader, leg);
  const double leeway = follower.body().radius / 2;
  InputDriver driver(follower, start, leg.ends_at);
  for (std::size_t at = 0; at < leg.inputs.size() && !driver.has_ended(); ++at) {
    if (driver.state().is_standing() && states[at].is_standing() && states[at + 1].is_standing()) {
      driver.walk_towards(states[at + 1].feet);
    } else {
      driver.apply(leg.inputs[at]);
    }
    if (distance(driver.state().feet, states[at + 1].feet) > 3 * leeway) return driver.has_touched();
  }
  if (leg.ends_at == nullptr)
    return driver.state().is_standing() && distance(driver.state().feet, states.back().feet) < leeway;
  driver.walk_towards(leg.ends_at->aim_from(driver.state().feet));
  return driver.has_touched();
}

double length_of(std::span<const BodyState> states) {
  double total = 0;
  for (std::size_t i = 1; i < states.size(); ++i) total += travelled(states[i - 1], states[i]);
  return total;
}

double length_of(CharacterController& controller, const Route& route) {
  double total = 0;
  for (const Route::Leg& leg : route.legs) total += length_of(leg.ride) + length_of(replay(controller, leg));
  return total;
}

void append(Route& route, const Route& onward) {
  Route::Leg& joint = route.legs.back();
  std::ranges::copy(onward.legs.front().inputs, std::back_inserter(joint.inputs));
  joint.ends_at = onward.legs.front().ends_at;
  route.legs.insert(route.legs.end(), onward.legs.begin() + 1, onward.legs.end());
  route.is_on_foot = route.is_on_foot && onward.is_on_foot;
}

std::optional<Route> follow_path(const ReachModel& model, CharacterController& controller, const BodyState& start,
                                 std::span<const Hop> path, std::size_t& failed_hop) {
  const MoveGraph& graph = model.graph();
  Route route;
  for (std::size_t first = 0; first < path.size();) {
    // A leg runs to the next target, which is the goal or the entrance of a teleport.
    std::size_t last = first;
    while (last + 1 < path.size() && target_of(model, path[last].node) == nullptr) ++last;
    Route::Leg leg{first == 0 ? start : graph.nodes()[path[first].node].state(), {}, target_of(model, path[last].node)};
    InputDriver driver(controller, leg.start, leg.ends_at);
    failed_hop = first;
    if (!driver.walk_to(graph.nodes()[path[first].node].feet)) return std::nullopt;
    for (failed_hop = first + 1; failed_hop <= last && !driver.has_touched(); ++failed_hop) {
      const Hop& hop = path[failed_hop];
      if (hop.move >= 0) {
        driver.play(graph.moves()[hop.move].inputs);
        route.is_on_foot = route.is_on_foot && graph.moves()[hop.move].kind == MoveKind::Walk;
      }
      const Node& node = graph.nodes()[hop.node];
      if (!driver.has_touched() && (node.target >= 0 || !driver.state().is_standing() || !driver.walk_to(node.feet))) {
        return std::nullopt;
      }
    }
    leg.inputs = driver.inputs();
    route.legs.push_back(std::move(leg));
    first = last + 1;
  }
  route.is_on_foot = route.is_on_foot && route.legs.size() == 1;
  return route;
}

std::optional<Route> follow_corners(const ReachModel& model, CharacterController& controller, const BodyState& start,
                                    std::span<const Vec3> corners, int goal) {
  Route::Leg leg{start, {}, target_of(model, goal)};
  InputDriver driver(controller, leg.start, leg.ends_at);
  for (const Vec3& corner : corners) {
    if (!driver.walk_towards(corner) && horizontal_distance(corner, driver.state().feet) > controller.body().radius)
      break;
  }
  const bool arrived = driver.walk_to(model.graph().nodes()[goal].feet);
  if (leg.ends_at != nullptr ? !driver.has_touched() : !arrived) return std::nullopt;
  leg.inputs = driver.inputs();
  return Route{{std::move(leg)}, true};
}

Route shortened(CharacterController& controller, Route route, int passes) {
  // One greedy pass leaves corners in the open. Passes that must stop every so many ticks cut across those corners.
  constexpr std::array<std::size_t, 5> windows{std::numeric_limits<int>::max(), 211, 89, 37, 127};
  for (Route::Leg& leg : route.legs) {
    for (int pass = 0; pass < passes; ++pass) shorten(controller, leg, windows[pass % windows.size()]);
  }
  return route;
}

}  // namespace levelproof
