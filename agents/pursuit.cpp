#include "agents/pursuit.h"

#include "agents/prover.h"

namespace levelproof {
namespace {

// Budgets count work, never seconds, so that a result does not depend on the machine. They grow with the level.
constexpr std::int64_t least_step_budget = 20'000'000;
constexpr std::int64_t steps_per_base_cell = 40;
constexpr std::size_t least_cell_budget = 400'000;

constexpr int tries_per_place = 2;
constexpr int tries_per_wanted_place = 8;
constexpr std::size_t most_ways_refined_per_place = 1500;

// Ground that no verdict depends on is worth a little refinement if there is this much of it.
constexpr double notable_area_m2 = 1;
constexpr double casual_refinement = 4;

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
  for (;; ++round_) {
    begin_round();
    explore();
    if (!is_settled()) flood_on();
    Outcome so_far = outcome();
    const std::vector<int> cells = is_settled() || !has_budget() ? std::vector<int>{} : cells_to_split(so_far);
    if (cells.empty()) return so_far;
    ground_.refine(cells);
  }
}

Outcome Pursuit::glance() {
  begin_round();
  if (!is_settled()) {
    flood_to_frontier();
    flood_on();
  }
  return outcome();
}

bool Pursuit::has_budget() const {
  const auto step_budget = least_step_budget + steps_per_base_cell * static_cast<std::int64_t>(survey_.base_cells_);
  return round_ < question_.most_rounds && flood_.steps() - first_step_ < step_budget &&
         ground_.grid().cells().size() - first_cell_ < least_cell_budget + survey_.base_cells_;
}

bool Pursuit::is_settled() const {
  const auto known = [&](int node) { return is_known(node); };
  switch (question_.extent) {
    case Question::Extent::AnyWanted:
      return std::ranges::any_of(question_.wanted, known);
    case Question::Extent::AllWanted:
      return std::ranges::all_of(question_.wanted, known);
    case Question::Extent::Everywhere:
      break;
  }
  return false;
}

void Pursuit::begin_round() {
  flood_.reset();
  known_.clear();
  wanted_.clear();
  frontier_.clear();
  first_approach_.clear();
  next_approach_ = 0;
  for (const int node : question_.wanted) wanted_.insert(graph_.place_of(node));
  admit(question_.starts);
}

// Returns the new approaches to each place, the wanted places first.
std::map<std::pair<bool, int>, std::vector<int>> Pursuit::flood_to_frontier() {
  flood_.run();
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
    has_gained = false;
    for (auto& [key, approaches] : flood_to_frontier()) {
      if (is_known(key.second) || !try_place(std::move(approaches))) continue;
      has_gained = true;
      if (is_settled()) return;
    }
  }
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
  const int most_tries = is_wanted(place_node) ? tries_per_wanted_place : tries_per_place;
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
  const auto has_wanted = [&] {
    return std::ranges::any_of(first_approach_, [&](const auto& entry) { return is_wanted(entry.first); });
  };
  // A search for any way out tries the near ones first, which spares a flood of the whole level.
  if (question_.extent == Question::Extent::AnyWanted && has_wanted()) return;

  flood_.pass_stops();
  for (bool has_teleported = true; has_teleported;) {
    flood_.run();
    for (; next_approach_ < flood_.approaches().size(); ++next_approach_) {
      const int place = graph_.place_of(flood_.approaches()[next_approach_].node);
      if (!known_.contains(place)) first_approach_.emplace(place, static_cast<int>(next_approach_));
    }
    has_teleported = false;
    for (const Move& move : graph_.moves()) {
      const auto entrance = first_approach_.find(graph_.place_of(move.from));
      if (move.is_cut || entrance == first_approach_.end() || is_known(move.to)) continue;
      // A move that the body has made is possible, whatever the flood says.
      if (!first_approach_.emplace(graph_.place_of(move.to), entrance->second).second) continue;
      flood_.pass_from(move.to, flood_.approaches()[entrance->second]);
      has_teleported = true;
    }
  }
}

Outcome Pursuit::outcome() const {
  Outcome outcome;
  const auto is_possible = [&](int node) {
    const int foothold = graph_.nodes()[node].foothold;
    return first_approach_.contains(graph_.place_of(node)) || (foothold >= 0 && flood_.has_reached(foothold));
  };
  const bool is_complete = !is_settled();
  for (const int node : question_.wanted) {
    outcome.answers.push_back(is_known(node)                      ? Answer::Proven
                              : !is_complete || is_possible(node) ? Answer::Undecided
                                                                  : Answer::Impossible);
    const auto first = first_approach_.find(graph_.place_of(node));
    std::optional<Vec3>& spot = outcome.doubtful_spots.emplace_back();
    if (first != first_approach_.end())
      spot = graph_.nodes()[flood_.way_of(flood_.approaches()[first->second]).start_node].feet;
  }
  for (const auto& entry : first_approach_) outcome.possible.push_back(entry.first);
  return outcome;
}

std::vector<int> Pursuit::cells_to_split(const Outcome& so_far) const {
  std::vector<int> cells;
  std::set<int> gateways;
  for (const int node : question_.wanted) {
    const auto first = first_approach_.find(graph_.place_of(node));
    if (first == first_approach_.end()) continue;
    const Approach& approach = flood_.approaches()[first->second];
    const Way way = flood_.way_of(approach);
    add_doubtful_cells(way, SpaceGrid::finest_size_m, cells);
    // Every way into the first unproven place is refined at once, or each round would rule out just one.
    const auto gateway = std::ranges::find_if(way.points, [&](const Waypoint& point) {
      return point.foothold >= 0 && ground_.node_on(point.foothold) >= 0 && !is_known(ground_.node_on(point.foothold));
    });
    gateways.insert(graph_.place_of(gateway == way.points.end() ? approach.node : ground_.node_on(gateway->foothold)));
  }
  for (const int gateway : gateways) add_cells_into(gateway, SpaceGrid::finest_size_m, cells);

  const bool is_stuck = cells.empty() && std::ranges::count(so_far.answers, Answer::Undecided) > 0;
  if (is_stuck || question_.extent == Question::Extent::Everywhere) {
    for (const auto& [place, approaches] : frontier_) {
      if (is_known(place) || (!is_stuck && graph_.area_of(place) < notable_area_m2)) continue;
      add_cells_into(place, is_stuck ? SpaceGrid::finest_size_m : ground_.grid().base_size() / casual_refinement,
                     cells);
    }
  }
  std::ranges::sort(cells);
  cells.erase(std::unique(cells.begin(), cells.end()), cells.end());
  return cells;
}

void Pursuit::add_cells_into(int place, double finest, std::vector<int>& cells) const {
  const auto found = frontier_.find(place);
  if (found == frontier_.end()) return;
  const std::vector<int>& approaches = found->second;
  const std::size_t stride = approaches.size() / most_ways_refined_per_place + 1;
  for (std::size_t i = 0; i < approaches.size(); i += stride) {
    add_doubtful_cells(flood_.way_of(flood_.approaches()[approaches[i]]), finest, cells);
  }
}

// The cells in which the flood may have been too generous.
void Pursuit::add_doubtful_cells(const Way& way, double finest, std::vector<int>& cells) const {
  const SpaceGrid& grid = ground_.grid();
  const auto add = [&](int cell) {
    if (grid.cells()[cell].square.size >= 2 * finest * (1 - 1e-9)) cells.push_back(cell);
  };
  const auto place_at = [&](std::size_t i) {
    const int foothold = i < way.points.size() ? way.points[i].foothold : -1;
    return foothold >= 0 && ground_.node_on(foothold) >= 0 ? graph_.place_of(ground_.node_on(foothold)) : -1;
  };
  for (std::size_t i = 0; i < way.points.size(); ++i) {
    const Waypoint& point = way.points[i];
    const Span& span = grid.spans()[point.span];
    const Cell& cell = grid.cells()[span.cell];
    const bool is_last = i + 1 == way.points.size();
    if (point.foothold < 0) {
      const bool is_clear =
          point.height >= span.clear_low - height_tolerance_m && point.height <= span.clear_high + height_tolerance_m;
      if (!is_clear || point.is_bent || (is_last && span.low > -infinity)) add(span.cell);
      continue;
    }
    const bool is_within_place =
        place_at(i) >= 0 && (i == 0 || place_at(i - 1) == place_at(i)) && place_at(i + 1) == place_at(i);
    if (is_within_place || cell.is_plain) continue;
    add(span.cell);
    // Otherwise the next most generous take-off is the coarse cell beside this one.
    if (is_last || way.points[i + 1].foothold >= 0) continue;
    grid.for_each_neighbour(span.cell, [&](int next) {
      if (!grid.cells()[next].is_plain && grid.cells()[next].square.size >= cell.square.size) add(next);
    });
  }
}

}  // namespace levelproof
