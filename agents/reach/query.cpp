#include "agents/reach/query.h"

#include "agents/reach/open_air.h"
#include "agents/reach/prover.h"

namespace levelproof {
namespace {

constexpr std::int64_t first_look_steps = 2000;
constexpr std::int64_t spans_per_open_step = 8;
constexpr double vast_area_m2 = 250;
constexpr std::int64_t min_outside_steps = 40'000;
constexpr int tries_per_component = 2;
constexpr int tries_per_notable_component = 4;
constexpr int tries_per_wanted_component = 8;
constexpr int tries_per_scouted_component = 12;
// The tops of props are many, and are all tried only once a wanted node is in doubt.
constexpr double prop_top_m2 = 4;
constexpr std::int64_t min_casual_tries = 200;
constexpr std::int64_t cells_per_casual_try = 4000;

// A body with many moves has many ways to fail, which take as long as this.
constexpr std::int64_t steps_per_failed_try = 2000;

}  // namespace

ReachQuery::ReachQuery(ReachSolver& solver, const Question& question)
    : solver_(solver),
      model_(solver.model_),
      graph_(solver.graph()),
      flood_(solver.flood_),
      question_(question),
      first_step_(flood_.steps()),
      first_cell_(model_.grid().cells().size()),
      first_dense_work_(model_.dense_work()),
      casual_tries_left_(min_casual_tries + static_cast<std::int64_t>(solver.base_cells_) / cells_per_casual_try) {}

Outcome ReachQuery::run() {
  if (question_.extent != Question::Extent::AnyWanted) {
    step_to_targets();
    rule_out_sealed();
  }
  if (std::optional<Outcome> scouted = send_scouts()) return std::move(*scouted);
  begin_whole_round();
  explore();
  if (std::optional<Outcome> enough = outcome_if_little_is_left()) return std::move(*enough);
  if (question_.extent == Question::Extent::Everywhere && covers_all_at_once())
    return flood_.is_exhausted() ? outcome_if_it_could_fly() : outcome();
  return decide_in_rounds();
}

Outcome ReachQuery::decide_in_rounds() {
  for (;;) {
    explore_fully(false);
    if (!is_settled()) flood_on();
    if (question_.extent == Question::Extent::Everywhere && is_answered() && flood_.is_exhausted())
      return outcome_if_it_could_fly();
    Outcome so_far = outcome();
    if (!is_answered() && !passed_over_.empty() && std::ranges::count(so_far.answers, Answer::Undecided) > 0) {
      passed_over_.clear();
      casual_tries_left_ = Flood::unlimited;
      begin_whole_round();
      continue;
    }
    if (!is_answered() && std::ranges::count(so_far.answers, Answer::Undecided) > 0 && play_at_gateways()) {
      begin_whole_round();
      continue;
    }
    if (is_answered() || flood_.is_exhausted() || !is_worth_refining(so_far) || !has_budget()) return so_far;

    Refinement along_paths;
    const std::vector<Focus> foci = gateways(along_paths);
    if (!refine_locally(foci, along_paths)) {
      // The likeliest paths are as fine as they get, so every other entrance is tried.
      std::vector<Focus> all;
      for (const auto& entry : frontier_) all.push_back({entry.first, SpaceGrid::finest_size_m, false});
      if (!refine_locally(all, {})) return so_far;
    }
    begin_whole_round();
  }
}

// Explores everywhere. Returns whether that has answered the question and left no ground to gain.
bool ReachQuery::covers_all_at_once() {
  if (refine_locally(casual_foci(), {})) begin_whole_round();
  do {
    explore();
  } while (!is_answered() && flood_.run_put_off(true));
  return is_answered() && !finds_more_ground();
}

// Most targets lie by ground that the body is known to get to, and need no flood.
void ReachQuery::step_to_targets() {
  const Body& body = model_.body();
  const ComponentSet known(graph_, graph_.components_from(question_.starts));
  for (const int goal : question_.wanted) {
    if (graph_.nodes()[goal].target < 0 || known.has(goal)) continue;
    const Target& target = model_.target(graph_.nodes()[goal].target);
    if (target.is_void() || target.range > 0) continue;
    std::pair<double, int> nearest{infinity, -1};
    const Vec3 aim = target.bounds().centre() - up(body.height / 2);
    model_.for_each_node_in(target.bounds().grown({body.radius, body.height + body.reach, body.radius}), [&](int node) {
      const std::pair candidate{distance(graph_.nodes()[node].feet, aim), node};
      if (candidate < nearest && known.has(node)) nearest = candidate;
    });
    if (nearest.second < 0) continue;
    const Node& start = graph_.nodes()[nearest.second];
    const Waypoint here{model_.grid().footholds()[start.foothold].span, start.foothold, start.feet.y, false};
    prove_path(model_, {nearest.second, {here}}, goal, [](int) { return false; });
  }
}

void ReachQuery::rule_out_sealed() {
  const ComponentSet known(graph_, graph_.components_from(question_.starts));
  std::vector<int> left = question_.wanted;
  std::erase_if(left, [&](int node) { return known.has(node); });
  if (left.empty()) return;
  const std::vector<bool> is_open = solver_.is_open_to(question_.starts, left);
  for (std::size_t i = 0; i < left.size(); ++i) {
    if (!is_open[i]) sealed_.insert(left[i]);
  }
}

// With nothing left to seek, long arcs matter only for the ground that they add, and far fewer are worth following
// once the flood has been everywhere else. If one does lead to ground of some size, a whole round has begun on return.
bool ReachQuery::finds_more_ground() {
  const std::size_t first_new = next_approach_;
  // Once the body has left the world, the whole outside of the level is in play, and little depends on it.
  const bool has_left = model_.void_target() >= 0 && is_known(model_.node_of_target(model_.void_target()));
  double unproven_area = 0;
  for (const auto& entry : frontier_) unproven_area += is_known(entry.first) ? 0 : graph_.area_of(entry.first);
  if (has_left && unproven_area > vast_area_m2) flood_.allow(min_outside_steps + std::ssize(model_.grid().spans()) / 2);
  flood_on();
  std::map<int, std::vector<int>> direct;
  for (std::size_t index = first_new; index < flood_.approaches().size(); ++index) {
    const Approach& approach = flood_.approaches()[index];
    if (flood_.is_jump_from_source(approach) && !is_known(approach.node))
      direct[graph_.component_of(approach.node)].push_back(static_cast<int>(index));
  }
  bool has_gained = false;
  for (auto& [component, approaches] : direct) {
    if (!try_component(std::move(approaches))) continue;
    has_gained = has_gained || (is_known(component) && graph_.area_of(component) >= notable_area_m2);
  }
  if (has_gained) begin_whole_round();
  return has_gained;
}

bool ReachQuery::is_worth_refining(const Outcome& outcome) const {
  for (std::size_t i = 0; i < question_.wanted.size(); ++i) {
    const auto first = first_approach_.find(graph_.component_of(question_.wanted[i]));
    const bool is_ridden = first != first_approach_.end() && static_cast<std::size_t>(first->second) >= first_ridden_;
    if (outcome.answers[i] == Answer::Undecided && !is_ridden) return true;
  }
  return false;
}

bool ReachQuery::has_budget() const {
  return refinements_ < question_.max_refinements && flood_.steps() - first_step_ < solver_.step_budget() &&
         model_.grid().cells().size() - first_cell_ < min_cell_budget + solver_.base_cells_ && has_dense_budget();
}

bool ReachQuery::has_wanted_in_frontier() const {
  return std::ranges::any_of(frontier_, [&](const auto& entry) { return is_wanted(entry.first); });
}

bool ReachQuery::is_answered() const {
  return question_.is_answered([&](int node) { return is_known(node) || is_sealed(node); });
}

void ReachQuery::begin_round() {
  flood_.reset(scout_);
  const std::int64_t scouted = flood_.scouts() > 0 ? flood_.steps() - first_step_ : 0;
  flood_.allow(std::min(question_.max_steps - scouted, solver_.step_budget()));
  known_.clear();
  wanted_.clear();
  frontier_.clear();
  first_approach_.clear();
  open_spans_.clear();
  next_approach_ = 0;
  is_local_ = false;
  first_ridden_ = std::numeric_limits<std::size_t>::max();
  for (const int node : question_.wanted) wanted_.insert(graph_.component_of(node));
  const auto seek = [&](int node) {
    if (graph_.nodes()[node].target >= 0 && !is_sealed(node)) flood_.seek(node);
  };
  std::ranges::for_each(question_.wanted, seek);
  for (const Move& move : graph_.moves()) seek(move.from);
  for (const auto& ride : solver_.rides()) seek(ride->entrance());
}

void ReachQuery::begin_whole_round() {
  begin_round();
  admit(question_.starts);
}

void ReachQuery::begin_local_round(const std::vector<Box>& areas) {
  begin_round();
  is_local_ = true;
  for (const int component : graph_.components_from(question_.starts)) {
    known_.insert(component);
    if (graph_.nodes()[component].target >= 0) flood_.add_source(component);
  }
  for (const Box& area : areas) {
    model_.for_each_node_in(area, [&](int node) {
      if (is_known(node)) flood_.add_source(node);
    });
  }
}

// Returns the new approaches to each component, the wanted components first, and then the largest.
std::vector<std::vector<int>> ReachQuery::flood_to_frontier() {
  // Any way out will do, and one is usually near at hand.
  const bool is_first_look = question_.extent == Question::Extent::AnyWanted && flood_.steps() == first_step_;
  flood_.run(is_first_look ? first_look_steps : Flood::unlimited);
  std::map<std::tuple<bool, double, int>, std::vector<int>> fresh;
  for (; next_approach_ < flood_.approaches().size(); ++next_approach_) {
    const int component = graph_.component_of(flood_.approaches()[next_approach_].node);
    if (known_.contains(component)) continue;
    fresh[{!wanted_.contains(component), -graph_.area_of(component), component}].push_back(
        static_cast<int>(next_approach_));
    frontier_[component].push_back(static_cast<int>(next_approach_));
  }
  std::vector<std::vector<int>> in_order;
  in_order.reserve(fresh.size());
  for (auto& entry : fresh) in_order.push_back(std::move(entry.second));
  return in_order;
}

// Lets the body try each component that the flood comes to, and goes on from those that it got to.
void ReachQuery::explore() {
  for (bool has_gained = true; has_gained && !is_settled();) {
    std::vector<std::vector<int>> fresh = flood_to_frontier();
    has_gained = flood_.is_under_way();
    for (std::vector<int>& approaches : fresh) {
      if (!try_component(std::move(approaches))) continue;
      has_gained = true;
      if (is_settled()) return;
    }
    has_gained = has_gained || (!is_local_ && take_rides());
  }
}

// Returns whether the body got anywhere new. Aiming costs far more, so it waits until the fans add nothing.
bool ReachQuery::take_rides() {
  const Frontier frontier{.is_new = [&](int node) { return !is_known(node); },
                          .is_sought = [&](int node) { return is_wanted(node) || flood_.seeks(node); },
                          .reach = [&](int node) { admit(std::array{node}); }};
  for (const Ride::Effort effort : {Ride::Effort::Fan, Ride::Effort::Aimed}) {
    bool has_gained = false;
    for (const auto& ride : solver_.rides()) {
      if (!is_settled() && (ride->boards_by_itself() || is_known(ride->entrance())))
        has_gained = ride->explore(effort, frontier) || has_gained;
    }
    if (has_gained) return true;
  }
  return false;
}

void ReachQuery::explore_fully(bool is_local) {
  do {
    explore();
  } while (!is_settled() && flood_.run_put_off(!is_local));
}

void ReachQuery::admit(std::span<const int> nodes) {
  std::vector<int> added;
  for (const int component : graph_.components_from(nodes)) {
    if (known_.insert(component).second) added.push_back(component);
  }
  if (is_settled()) return;
  for (const int component : added) graph_.for_each_node_of(component, [&](int node) { flood_.add_source(node); });
}

int ReachQuery::tries_for(int component) const {
  if (!has_dense_budget() || (is_hasty() && flood_.is_exhausted())) return 0;
  if (is_wanted(component) || graph_.nodes()[component].target >= 0) return tries_per_wanted_component;
  // A scout has one way to each place, and it is often not the best.
  if (scout_ > 0 && graph_.area_of(component) >= prop_top_m2) return tries_per_scouted_component;
  return graph_.area_of(component) >= notable_area_m2 ? tries_per_notable_component : tries_per_component;
}

bool ReachQuery::may_try(int component) {
  // Among fine detail tries are dear, and a local round keeps to what it is for.
  const auto is_it = [&](const Focus& focus) { return graph_.component_of(focus.node) == component; };
  if (is_local_ && model_.dense_work() - first_dense_work_ > hasty_dense_work && !is_wanted(component) &&
      std::ranges::none_of(foci_, is_it))
    return false;
  if (is_wanted(component) || graph_.nodes()[component].target >= 0 || graph_.area_of(component) >= prop_top_m2 ||
      tried_.contains(component))
    return true;
  const bool has_tries_left = casual_tries_left_-- > 0;
  (has_tries_left ? tried_ : passed_over_).insert(component);
  return has_tries_left;
}

// Tries the likeliest few approaches that are not next to each other. Returns whether the body got anywhere new.
bool ReachQuery::try_component(std::vector<int> approaches) {
  const int component = graph_.component_of(flood_.approaches()[approaches.front()].node);
  const int max_tries = tries_for(component);
  if (is_known(component) || max_tries == 0 || !may_try(component)) return false;
  std::ranges::stable_sort(approaches, {}, [&](int index) { return flood_.approaches()[index].arrival.cost; });
  const SpaceGrid& grid = model_.grid();
  std::vector<Square> tried_ends;
  bool has_gained = false;
  for (const int index : approaches) {
    const Approach approach = flood_.approaches()[index];
    const Square end = grid.cell_of_span(flood_.span_of(approach)).square;
    const auto is_next_to = [&](const Square& other) {
      return distance_between(end, other) < 2 * std::min(end.size, other.size);
    };
    if (std::ranges::any_of(tried_ends, is_next_to)) continue;
    tried_ends.push_back(end);

    const Path path = flood_.path_of(approach);
    const std::array key{path.start_node, static_cast<int>(path.points.size()), path.points.back().span, approach.node};
    if (!solver_.tried_.contains(key) && may_rush(path, approach.node)) {
      const std::optional<int> reached =
          prove_path(model_, path, approach.node, [&](int node) { return !is_known(node); });
      if (reached) admit(std::array{*reached});
      if (!reached) solver_.tried_.insert(key);
      if (!reached && is_hasty()) flood_.charge(steps_per_failed_try);
      has_gained = has_gained || reached;
    }
    if (is_known(component) || std::ssize(tried_ends) >= max_tries || (is_hasty() && flood_.is_exhausted())) break;
  }
  return has_gained;
}

// Lets the flood go on through the components that the body has not got to, to find all that it might.
void ReachQuery::flood_on() {
  for (const auto& [component, approaches] : frontier_) {
    const auto cost = [&](int index) { return flood_.approaches()[index].arrival.cost; };
    if (!is_known(component))
      first_approach_.emplace(graph_.component_of(component), std::ranges::min(approaches, {}, cost));
  }
  // A search for any way out tries the near ones first, which spares a flood of the whole level.
  if (question_.extent == Question::Extent::AnyWanted && has_wanted_in_frontier()) return;

  flood_.pass_stops(is_answered());
  std::vector<bool> is_passed(solver_.rides().size());
  do {
    flood_.run();
    while (flood_.run_put_off(true)) {
    }
    for (; next_approach_ < flood_.approaches().size(); ++next_approach_) {
      const int component = graph_.component_of(flood_.approaches()[next_approach_].node);
      if (!known_.contains(component)) first_approach_.emplace(component, static_cast<int>(next_approach_));
    }
  } while (pass_moves() || pass_rides(is_passed, false) || pass_rides(is_passed, true));
}

// A move that the body has made is possible, whatever the flood says.
bool ReachQuery::pass_moves() {
  bool has_passed = false;
  for (const Move& move : graph_.moves()) {
    const auto entrance = first_approach_.find(graph_.component_of(move.from));
    if (move.is_cut || entrance == first_approach_.end() || is_known(move.to)) continue;
    if (!first_approach_.emplace(graph_.component_of(move.to), entrance->second).second) continue;
    flood_.pass_from(move.to, flood_.approaches()[entrance->second]);
    has_passed = true;
  }
  return has_passed;
}

// Those that the body has got into, or those that it only might.
bool ReachQuery::pass_rides(std::vector<bool>& is_passed, bool are_known) {
  if (are_known) first_ridden_ = std::min(first_ridden_, flood_.approaches().size());
  bool has_passed = false;
  for (std::size_t index = 0; index < solver_.rides().size(); ++index) {
    Ride& ride = *solver_.rides()[index];
    const int node = ride.entrance();
    if (is_passed[index] || (are_known ? !is_known(node) : !first_approach_.contains(node))) continue;
    const int from = are_known ? way_into(node) : -1;
    if (are_known && from < 0) continue;
    const Arrival by = are_known ? Arrival{.from = graph_.nodes()[from].foothold, .arcs = 1}
                                 : flood_.approaches()[first_approach_.at(node)].arrival;
    if (open_spans_.empty()) {
      // It is a pass over the whole grid, which a brief question cannot afford.
      flood_.charge(std::ssize(model_.grid().spans()) / spans_per_open_step);
      if (flood_.is_exhausted()) return has_passed;
      open_spans_ = open_spans(model_, solver_.rides(), question_.starts);
    }
    const RideRange& range = ride.range(ride.outlets(open_spans_));
    flood_.pass_ride(range.footholds, range.targets, by);
    is_passed[index] = true;
    has_passed = true;
  }
  return has_passed;
}

// A known node from which the body has touched the entrance, or -1.
int ReachQuery::way_into(int entrance) const {
  for (const Move& move : graph_.moves()) {
    if (move.to == entrance && !move.is_cut && is_known(move.from)) return move.from;
  }
  return -1;
}

Outcome ReachQuery::outcome() const {
  Outcome outcome;
  const auto is_possible = [&](int node) {
    const int foothold = graph_.nodes()[node].foothold;
    return first_approach_.contains(graph_.component_of(node)) || (foothold >= 0 && flood_.has_reached(foothold));
  };
  outcome.is_complete = !is_settled() && !flood_.is_exhausted();
  const std::unordered_set<int> beyond_limits = outcome.is_complete ? ruled_out_by_moves() : std::unordered_set<int>{};
  for (const int node : question_.wanted) {
    const bool is_ruled_out =
        is_sealed(node) || (outcome.is_complete && !is_possible(node)) || beyond_limits.contains(node);
    outcome.answers.push_back(is_known(node) ? Answer::Proven : is_ruled_out ? Answer::Impossible : Answer::Undecided);
    const auto first = first_approach_.find(graph_.component_of(node));
    std::optional<Vec3>& spot = outcome.doubtful_points.emplace_back();
    if (first != first_approach_.end())
      spot = graph_.nodes()[flood_.path_of(flood_.approaches()[first->second]).start_node].feet;
  }
  for (const auto& entry : first_approach_) {
    if (!beyond_limits.contains(entry.first)) outcome.possible.push_back(entry.first);
  }
  return outcome;
}

// The most optimistic bound on what is possible, for when there are no steps left for a better one.
Outcome ReachQuery::outcome_if_it_could_fly() const {
  std::vector<int> components;
  for (int node = 0; node < std::ssize(graph_.nodes()); ++node) {
    if (graph_.component_of(node) == node && !is_known(node)) components.push_back(node);
  }
  const std::vector<bool> is_open = solver_.is_open_to(question_.starts, components);
  Outcome generous = outcome();
  generous.is_complete = true;
  for (std::size_t i = 0; i < components.size(); ++i) {
    if (is_open[i]) generous.possible.push_back(components[i]);
  }
  return generous;
}

}  // namespace levelproof
