#include "agents/reach/query.h"

#include "agents/reach/prover.h"

namespace levelproof {
namespace {

constexpr std::int64_t first_look_steps = 2000;
constexpr double vast_area_m2 = 250;
constexpr std::int64_t least_outside_steps = 40'000;
constexpr int tries_per_place = 2;
constexpr int tries_per_notable_place = 4;
constexpr int tries_per_wanted_place = 8;
constexpr std::size_t most_ways_refined_per_place = 1500;

constexpr double casual_refinement = 8;
// A local round floods from this far round the start of each doubtful way.
constexpr double local_range_in_radii = 3;

}  // namespace

Pursuit::Pursuit(Survey& survey, const Question& question)
    : survey_(survey),
      ground_(survey.ground_),
      graph_(survey.graph()),
      flood_(survey.flood_),
      question_(question),
      first_step_(flood_.steps()),
      first_cell_(ground_.grid().cells().size()) {}

Outcome Pursuit::run() {
  begin_whole_round();
  explore();
  if (question_.extent == Question::Extent::Everywhere) {
    if (refine_locally(casual_foci(), {})) begin_whole_round();
    do {
      explore();
    } while (!is_answered() && flood_.run_put_off(true));
    if (is_answered() && !finds_more_ground()) return flood_.is_exhausted() ? outcome_if_it_could_fly() : outcome();
  }
  for (;;) {
    explore_fully(false);
    if (!is_settled()) flood_on();
    if (question_.extent == Question::Extent::Everywhere && is_answered() && flood_.is_exhausted())
      return outcome_if_it_could_fly();
    Outcome so_far = outcome();
    if (is_answered() || flood_.is_exhausted() || !is_worth_refining(so_far) || !has_budget()) return so_far;

    Refinement along_ways;
    const std::vector<Focus> foci = gateways(along_ways);
    if (!refine_locally(foci, along_ways)) {
      // The likeliest ways are as fine as they get, so every other entrance is tried.
      std::vector<Focus> all;
      for (const auto& entry : frontier_) all.push_back({entry.first, SpaceGrid::finest_size_m, false});
      if (!refine_locally(all, {})) return so_far;
    }
    begin_whole_round();
  }
}

// With nothing left to seek, long flights matter only for the ground that they add, and far fewer are worth following
// once the flood has been everywhere else. If one does lead to ground of some size, a whole round has begun on return.
bool Pursuit::finds_more_ground() {
  const std::size_t first_new = next_approach_;
  // Once the body has left the world, the whole outside of the level is in play, and little depends on it.
  const bool has_left = ground_.void_target() >= 0 && is_known(ground_.node_of_target(ground_.void_target()));
  double unproven_area = 0;
  for (const auto& entry : frontier_) unproven_area += is_known(entry.first) ? 0 : graph_.area_of(entry.first);
  if (has_left && unproven_area > vast_area_m2)
    flood_.allow(least_outside_steps + std::ssize(ground_.grid().spans()) / 2);
  flood_on();
  std::map<int, std::vector<int>> direct;
  for (std::size_t index = first_new; index < flood_.approaches().size(); ++index) {
    const Approach& approach = flood_.approaches()[index];
    if (flood_.is_leap_from_source(approach) && !is_known(approach.node))
      direct[graph_.place_of(approach.node)].push_back(static_cast<int>(index));
  }
  bool has_gained = false;
  for (auto& [place, approaches] : direct) {
    if (is_known(place) || !try_place(std::move(approaches))) continue;
    has_gained = has_gained || (is_known(place) && graph_.area_of(place) >= notable_area_m2);
  }
  if (has_gained) begin_whole_round();
  return has_gained;
}

Outcome Pursuit::glance() {
  begin_whole_round();
  if (!is_settled()) {
    do {
      flood_to_frontier();
    } while (!has_wanted_in_frontier() && (flood_.is_under_way() || flood_.run_put_off(true)));
    flood_on();
  }
  return outcome();
}

bool Pursuit::is_worth_refining(const Outcome& outcome) const {
  for (std::size_t i = 0; i < question_.wanted.size(); ++i) {
    const auto first = first_approach_.find(graph_.place_of(question_.wanted[i]));
    const bool is_thrown = first != first_approach_.end() && static_cast<std::size_t>(first->second) >= first_thrown_;
    if (outcome.answers[i] == Answer::Undecided && !is_thrown) return true;
  }
  return false;
}

bool Pursuit::has_budget() const {
  return refinements_ < question_.most_refinements && flood_.steps() - first_step_ < survey_.step_budget() &&
         ground_.grid().cells().size() - first_cell_ < least_cell_budget + survey_.base_cells_;
}

bool Pursuit::has_wanted_in_frontier() const {
  return std::ranges::any_of(frontier_, [&](const auto& entry) { return is_wanted(entry.first); });
}

bool Pursuit::is_answered() const {
  return question_.is_answered([&](int node) { return is_known(node); });
}

void Pursuit::begin_round() {
  flood_.reset();
  flood_.allow(survey_.step_budget());
  known_.clear();
  wanted_.clear();
  frontier_.clear();
  first_approach_.clear();
  next_approach_ = 0;
  is_local_ = false;
  first_thrown_ = std::numeric_limits<std::size_t>::max();
  for (const int node : question_.wanted) wanted_.insert(graph_.place_of(node));
  const auto seek = [&](int node) {
    if (graph_.nodes()[node].target >= 0) flood_.seek(node);
  };
  std::ranges::for_each(question_.wanted, seek);
  for (const Move& move : graph_.moves()) seek(move.from);
  for (int launcher = 0; launcher < ground_.launcher_count(); ++launcher) seek(ground_.node_of_target(launcher));
}

void Pursuit::begin_whole_round() {
  begin_round();
  admit(question_.starts);
}

void Pursuit::begin_local_round(const std::vector<Box>& areas) {
  begin_round();
  is_local_ = true;
  for (const int place : graph_.places_from(question_.starts)) {
    known_.insert(place);
    if (graph_.nodes()[place].target >= 0) flood_.add_source(place);
  }
  for (const Box& area : areas) {
    ground_.for_each_node_in(area, [&](int node) {
      if (is_known(node)) flood_.add_source(node);
    });
  }
}

// Returns the new approaches to each place, the wanted places first.
std::map<std::pair<bool, int>, std::vector<int>> Pursuit::flood_to_frontier() {
  // Any way out will do, and one is mostly near at hand.
  const bool is_first_look = question_.extent == Question::Extent::AnyWanted && flood_.steps() == first_step_;
  flood_.run(is_first_look ? first_look_steps : Flood::unlimited);
  std::map<std::pair<bool, int>, std::vector<int>> fresh;
  for (; next_approach_ < flood_.approaches().size(); ++next_approach_) {
    const int place = graph_.place_of(flood_.approaches()[next_approach_].node);
    if (known_.contains(place)) continue;
    fresh[{!wanted_.contains(place), place}].push_back(static_cast<int>(next_approach_));
    frontier_[place].push_back(static_cast<int>(next_approach_));
  }
  return fresh;
}

// Lets the body try each place that the flood comes to, and goes on from those that it got to.
void Pursuit::explore() {
  for (bool has_gained = true; has_gained && !is_settled();) {
    auto fresh = flood_to_frontier();
    has_gained = flood_.is_under_way();
    for (auto& [key, approaches] : fresh) {
      if (is_known(key.second) || !try_place(std::move(approaches))) continue;
      has_gained = true;
      if (is_settled()) return;
    }
    has_gained = has_gained || (!is_local_ && take_rides());
  }
}

// Returns whether the body got anywhere new. Aiming costs far more, so it waits until the fans add nothing.
bool Pursuit::take_rides() {
  const auto is_new = [&](int node) { return !is_known(node); };
  const auto is_sought = [&](int node) { return is_wanted(node) || flood_.seeks(node); };
  const auto reached = [&](int node) { admit(std::array{node}); };
  for (const Rides::Effort effort : {Rides::Effort::Fan, Rides::Effort::Aimed}) {
    bool has_gained = false;
    for (int launcher = 0; launcher < ground_.launcher_count() && !is_settled(); ++launcher) {
      if (is_known(ground_.node_of_target(launcher)))
        has_gained = survey_.rides_.explore(launcher, effort, is_new, is_sought, reached) || has_gained;
    }
    if (has_gained) return true;
  }
  return false;
}

void Pursuit::explore_fully(bool is_local) {
  do {
    explore();
  } while (!is_settled() && flood_.run_put_off(!is_local));
}

void Pursuit::admit(std::span<const int> nodes) {
  std::vector<int> added;
  for (const int place : graph_.places_from(nodes)) {
    if (known_.insert(place).second) added.push_back(place);
  }
  if (is_settled()) return;
  for (const int place : added) graph_.for_each_node_of(place, [&](int node) { flood_.add_source(node); });
}

// Tries the likeliest few approaches that are not next to each other. Returns whether the body got anywhere new.
bool Pursuit::try_place(std::vector<int> approaches) {
  std::ranges::stable_sort(approaches, {}, [&](int index) { return flood_.approaches()[index].arrival.cost; });
  const int place_node = flood_.approaches()[approaches.front()].node;
  const bool is_notable = graph_.area_of(graph_.place_of(place_node)) >= notable_area_m2;
  const int casual_tries = is_notable ? tries_per_notable_place : tries_per_place;
  const int most_tries = is_wanted(place_node) ? tries_per_wanted_place : casual_tries;
  const SpaceGrid& grid = ground_.grid();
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

    const Way way = flood_.way_of(approach);
    const std::array key{way.start_node, static_cast<int>(way.points.size()), way.points.back().span, approach.node};
    if (!survey_.tried_.contains(key)) {
      const std::optional<int> reached =
          prove_way(ground_, way, approach.node, [&](int node) { return !is_known(node); });
      if (reached) admit(std::array{*reached});
      if (!reached) survey_.tried_.insert(key);
      has_gained = has_gained || reached;
    }
    if (is_known(place_node) || std::ssize(tried_ends) >= most_tries) break;
  }
  return has_gained;
}

// Lets the flood go on through the places that the body has not got to, to find all that it might.
void Pursuit::flood_on() {
  for (const auto& [place, approaches] : frontier_) {
    const auto cost = [&](int index) { return flood_.approaches()[index].arrival.cost; };
    if (!is_known(place)) first_approach_.emplace(graph_.place_of(place), std::ranges::min(approaches, {}, cost));
  }
  // A search for any way out tries the near ones first, which spares a flood of the whole level.
  if (question_.extent == Question::Extent::AnyWanted && has_wanted_in_frontier()) return;

  flood_.pass_stops(is_answered());
  std::vector<bool> is_passed(ground_.launcher_count());
  do {
    flood_.run();
    while (flood_.run_put_off(true)) {
    }
    for (; next_approach_ < flood_.approaches().size(); ++next_approach_) {
      const int place = graph_.place_of(flood_.approaches()[next_approach_].node);
      if (!known_.contains(place)) first_approach_.emplace(place, static_cast<int>(next_approach_));
    }
  } while (pass_moves() || pass_launchers(is_passed, false) || pass_launchers(is_passed, true));
}

// A move that the body has made is possible, whatever the flood says.
bool Pursuit::pass_moves() {
  bool has_passed = false;
  for (const Move& move : graph_.moves()) {
    const auto entrance = first_approach_.find(graph_.place_of(move.from));
    if (move.is_cut || entrance == first_approach_.end() || is_known(move.to)) continue;
    if (!first_approach_.emplace(graph_.place_of(move.to), entrance->second).second) continue;
    flood_.pass_from(move.to, flood_.approaches()[entrance->second]);
    has_passed = true;
  }
  return has_passed;
}

// Those that the body has got into, or those that it only might.
bool Pursuit::pass_launchers(std::vector<bool>& is_passed, bool are_known) {
  if (are_known) first_thrown_ = std::min(first_thrown_, flood_.approaches().size());
  bool has_passed = false;
  for (int launcher = 0; launcher < ground_.launcher_count(); ++launcher) {
    const int node = ground_.node_of_target(launcher);
    if (is_passed[launcher] || (are_known ? !is_known(node) : !first_approach_.contains(node))) continue;
    const int from = are_known ? survey_.rides_.way_in(launcher, [&](int other) { return !is_known(other); }) : -1;
    if (are_known && from < 0) continue;
    const Arrival by = are_known ? Arrival{.from = graph_.nodes()[from].foothold, .flights = 1}
                                 : flood_.approaches()[first_approach_.at(node)].arrival;
    const ThrowRange& range = survey_.rides_.range_of(launcher);
    flood_.pass_throw(range.footholds, range.targets, by);
    is_passed[launcher] = true;
    has_passed = true;
  }
  return has_passed;
}

Outcome Pursuit::outcome() const {
  Outcome outcome;
  const auto is_possible = [&](int node) {
    const int foothold = graph_.nodes()[node].foothold;
    return first_approach_.contains(graph_.place_of(node)) || (foothold >= 0 && flood_.has_reached(foothold));
  };
  outcome.is_complete = !is_settled() && !flood_.is_exhausted();
  for (const int node : question_.wanted) {
    outcome.answers.push_back(is_known(node)                              ? Answer::Proven
                              : !outcome.is_complete || is_possible(node) ? Answer::Undecided
                                                                          : Answer::Impossible);
    const auto first = first_approach_.find(graph_.place_of(node));
    std::optional<Vec3>& spot = outcome.doubtful_spots.emplace_back();
    if (first != first_approach_.end())
      spot = graph_.nodes()[flood_.way_of(flood_.approaches()[first->second]).start_node].feet;
  }
  for (const auto& entry : first_approach_) outcome.possible.push_back(entry.first);
  return outcome;
}

// The most generous bound on what is possible, for when there are no steps left for a better one.
Outcome Pursuit::outcome_if_it_could_fly() const {
  std::vector<int> places;
  for (int node = 0; node < std::ssize(graph_.nodes()); ++node) {
    if (graph_.place_of(node) == node && !is_known(node)) places.push_back(node);
  }
  const std::vector<bool> is_open = survey_.is_open_to(question_.starts, places);
  Outcome generous = outcome();
  generous.is_complete = true;
  for (std::size_t i = 0; i < places.size(); ++i) {
    if (is_open[i]) generous.possible.push_back(places[i]);
  }
  return generous;
}

// Narrow ways on foot into ground of some size.
std::vector<Pursuit::Focus> Pursuit::casual_foci() const {
  std::vector<Focus> foci;
  for (const auto& entry : frontier_) {
    if (!is_known(entry.first) && graph_.area_of(entry.first) >= notable_area_m2) {
      foci.push_back({entry.first, ground_.grid().base_size() / casual_refinement, true});
    }
  }
  return foci;
}

// The first unproven place on the way to each wanted node. The rest of each way is refined along with it.
std::vector<Pursuit::Focus> Pursuit::gateways(Refinement& refinement) const {
  std::set<int> places;
  for (const int node : question_.wanted) {
    const auto first = first_approach_.find(graph_.place_of(node));
    if (first == first_approach_.end() || static_cast<std::size_t>(first->second) >= first_thrown_) continue;
    const Approach& approach = flood_.approaches()[first->second];
    const Way way = flood_.way_of(approach);
    refinement.add(ground_, way, SpaceGrid::finest_size_m);
    const auto gateway = std::ranges::find_if(way.points, [&](const Waypoint& point) {
      return point.foothold >= 0 && ground_.node_on(point.foothold) >= 0 && !is_known(ground_.node_on(point.foothold));
    });
    places.insert(graph_.place_of(gateway == way.points.end() ? approach.node : ground_.node_on(gateway->foothold)));
  }
  std::vector<Focus> foci;
  foci.reserve(places.size());
  for (const int place : places) foci.push_back({place, SpaceGrid::finest_size_m, false});
  return foci;
}

// Refines until the entrances are travelled, gone, or as fine as they get. Returns false if it changed nothing.
bool Pursuit::refine_locally(const std::vector<Focus>& foci, Refinement refinement) {
  const int first_refinement = refinements_;
  const bool needs_long_flights = !std::ranges::all_of(foci, &Focus::on_foot_only);
  while (has_budget()) {
    // Every way in is refined at once, or each round would rule out just one.
    for (const Focus& focus : foci) add_entrances(focus, refinement);
    refinement.tidy();
    if (refinement.cells.empty()) break;
    ground_.refine(refinement.cells);
    ++refinements_;

    const double range = local_range_in_radii * ground_.body().radius;
    std::vector<Box> areas;
    for (const int node : std::exchange(refinement, {}).start_nodes) {
      const Box spot{graph_.nodes()[node].feet, graph_.nodes()[node].feet};
      const auto covers = [&](const Box& area) { return area.contains(spot.grown(range / 2)); };
      if (std::ranges::none_of(areas, covers)) areas.push_back(spot.grown(range));
    }
    begin_local_round(areas);
    explore();
    const auto is_lost = [&](const Focus& focus) {
      return !is_known(focus.node) && !frontier_.contains(graph_.place_of(focus.node));
    };
    if (needs_long_flights && std::ranges::all_of(foci, is_lost)) explore_fully(true);
    if (is_settled()) break;
  }
  return refinements_ > first_refinement;
}

void Pursuit::add_entrances(const Focus& focus, Refinement& refinement) const {
  const auto found = frontier_.find(graph_.place_of(focus.node));
  if (found == frontier_.end() || is_known(focus.node)) return;
  const std::vector<int>& approaches = found->second;
  const std::size_t stride = focus.on_foot_only ? 1 : approaches.size() / most_ways_refined_per_place + 1;
  for (std::size_t i = 0; i < approaches.size(); i += stride) {
    const Approach& approach = flood_.approaches()[approaches[i]];
    if (!focus.on_foot_only || approach.arrival.flights == 0)
      refinement.add(ground_, flood_.way_of(approach), focus.finest);
  }
}

}  // namespace levelproof
