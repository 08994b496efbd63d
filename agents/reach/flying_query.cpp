#include "agents/reach/flying_query.h"

#include "agents/reach/flying_prover.h"

namespace levelproof {
namespace {

constexpr int flights_per_component = 3;
constexpr int flights_per_wanted_component = 12;
constexpr int casual_refinements = 3;
// Other ways in are refined along with the likeliest, unless their squeeze is longer by this many base cells.
constexpr double longer_squeeze_in_cells = 2;

}  // namespace

FlyingReachQuery::FlyingReachQuery(ReachSolver& solver, Airspace& airspace, const Question& question)
    : solver_(solver),
      model_(solver.model()),
      graph_(solver.graph()),
      airspace_(airspace),
      question_(question),
      first_step_(airspace_.steps()),
      first_cell_(model_.grid().cells().size()) {}

Outcome FlyingReachQuery::run() {
  for (;; ++refinements_) {
    begin_round();
    flood();
    const std::vector<int> cells = is_settled_ || !has_budget() ? std::vector<int>{} : cells_in_doubt();
    if (cells.empty()) return outcome();
    model_.refine(cells);
  }
}

bool FlyingReachQuery::has_budget() const {
  return refinements_ < question_.max_refinements && airspace_.steps() - first_step_ < solver_.step_budget() &&
         model_.grid().cells().size() - first_cell_ < min_cell_budget + solver_.base_cells();
}

bool FlyingReachQuery::is_answered() const {
  return question_.is_answered([&](int node) { return is_known(node); });
}

void FlyingReachQuery::begin_round() {
  airspace_.reset();
  known_.clear();
  wanted_.clear();
  leads_.clear();
  for (const int node : question_.wanted) wanted_.insert(graph_.component_of(node));
  for (const Move& move : graph_.moves()) {
    if (move.kind == MoveKind::Teleport) wanted_.insert(move.from);
  }
  admit(question_.starts);
  off_centre_nodes_.clear();
  if (is_settled_) return;
  for (const int node : model_.off_centre_nodes()) {
    if (!is_known(node) && model_.node_on(graph_.nodes()[node].foothold) != node)
      off_centre_nodes_.emplace(airspace_.pocket_of(node), node);
  }
}

void FlyingReachQuery::admit(std::span<const int> nodes) {
  std::vector<int> added;
  for (const int component : graph_.components_from(nodes)) {
    if (known_.insert(component).second && graph_.nodes()[component].target < 0) added.push_back(component);
  }
  is_settled_ = question_.extent != Question::Extent::Everywhere && is_answered();
  if (is_settled_) return;
  for (const int component : added) graph_.for_each_node_of(component, [&](int node) { airspace_.add_source(node); });
}

void FlyingReachQuery::flood() {
  while (!is_settled_) {
    const std::optional<int> pocket = airspace_.next();
    if (!pocket) return;
    look_around(*pocket);
  }
}

void FlyingReachQuery::look_around(int pocket) {
  const SpaceGrid& grid = model_.grid();
  const int span = airspace_[pocket].span;
  constexpr Heights any_height{-infinity, infinity};
  for (int foothold = grid.spans()[span].first_foothold; foothold >= 0; foothold = grid.footholds()[foothold].next) {
    const int node = model_.node_on(foothold);
    if (node >= 0 && !is_known(node) && airspace_.pocket_of(node) == pocket) approach(node, pocket, any_height);
  }
  const auto is_sought = [&](int target) {
    return is_wanted(model_.node_of_target(target)) && !is_known(model_.node_of_target(target));
  };
  model_.for_each_touch(span, is_sought, [&](const Touch& touch) {
    approach(model_.node_of_target(touch.target), pocket, touch.heights);
  });
  if (grid.spans()[span].low == -infinity && model_.void_target() >= 0 && is_sought(model_.void_target()))
    approach(model_.node_of_target(model_.void_target()), pocket, any_height);
  // A foothold can carry poses that the body cannot walk between, and names only one of them.
  for (auto [entry, last] = off_centre_nodes_.equal_range(pocket); entry != last; ++entry) {
    if (!is_known(entry->second)) approach(entry->second, pocket, any_height);
  }
}

void FlyingReachQuery::approach(int node, int pocket, const Heights& heights) {
  if (is_settled_) return;
  Lead& lead = leads_[graph_.component_of(node)];
  lead.pockets.push_back(pocket);
  if (is_worth_trying(node, pocket, lead)) {
    lead.tried.push_back(airspace_.cell_of(pocket).square);
    if (prove_flight(model_, airspace_, pocket, node, heights)) return admit(std::array{node});
  }
  if (lead.pockets.size() > 1 || graph_.nodes()[node].target < 0) return;
  for (const Move& move : graph_.moves()) {
    if (move.from == node && !move.is_cut) airspace_.add_doubtful_source(move.to);
  }
}

// The likeliest few paths are tried that do not end next to each other.
bool FlyingReachQuery::is_worth_trying(int node, int pocket, const Lead& lead) const {
  const Pocket& end = airspace_[pocket];
  const bool is_void = graph_.nodes()[node].target >= 0 && graph_.nodes()[node].target == model_.void_target();
  if (is_void && end.room.low > -infinity) return false;
  // A pose may stand where the centre of its cell has no room, so one doubtful path to what is wanted is tried too.
  if (!end.is_likely() && (!is_wanted(node) || !lead.tried.empty())) return false;
  const Square& square = airspace_.cell_of(pocket).square;
  return std::ssize(lead.tried) < (is_wanted(node) ? flights_per_wanted_component : flights_per_component) &&
         std::ranges::none_of(lead.tried,
                              [&](const Square& other) {
                                return distance_between(square, other) < std::min(square.size, other.size);
                              }) &&
         airspace_.start_of(pocket) >= 0;
}

std::vector<int> FlyingReachQuery::cells_in_doubt() {
  const SpaceGrid& grid = model_.grid();
  const bool is_casual = question_.extent == Question::Extent::Everywhere && refinements_ < casual_refinements;
  const bool needs_answers = !is_answered();
  std::vector<int> cells;
  std::optional<double> longest_squeeze;
  for (const auto& [component, lead] : leads_) {
    const bool matters =
        (needs_answers && is_wanted(component)) || (is_casual && graph_.area_of(component) >= notable_area_m2);
    if (is_known(component) || !matters) continue;
    const double squeeze = airspace_.add_tight_cells(lead.pockets.front(), cells);
    if (airspace_[lead.pockets.front()].is_past_doubt) longest_squeeze = std::max(longest_squeeze.value_or(0), squeeze);
    // Each pocket that seemed to lead there may have been too optimistic, or each round would rule out just one.
    for (const int pocket : lead.pockets) {
      const int target = graph_.nodes()[component].target;
      const bool is_touch = target >= 0 && target != model_.void_target();
      if (!airspace_[pocket].is_past_doubt && (is_touch || !airspace_.cell_of(pocket).is_plain))
        cells.push_back(grid.spans()[airspace_[pocket].span].cell);
    }
  }
  if (longest_squeeze) airspace_.add_entrances(*longest_squeeze + longer_squeeze_in_cells * grid.base_size(), cells);
  std::erase_if(cells, [&](int cell) { return grid.cells()[cell].square.size < 2 * SpaceGrid::finest_size_m; });
  std::ranges::sort(cells);
  cells.erase(std::unique(cells.begin(), cells.end()), cells.end());
  return cells;
}

Outcome FlyingReachQuery::outcome() const {
  std::vector<int> approached;
  for (const auto& entry : leads_) {
    if (!is_known(entry.first)) approached.push_back(entry.first);
  }
  Outcome outcome{.answers = {},
                  .doubtful_points = {},
                  .possible = graph_.components_from(approached),
                  .is_complete = !is_settled_};
  std::erase_if(outcome.possible, [&](int component) { return is_known(component); });
  const ComponentSet possible(graph_, outcome.possible);
  for (const int node : question_.wanted) {
    outcome.answers.push_back(is_known(node)                      ? Answer::Proven
                              : is_settled_ || possible.has(node) ? Answer::Undecided
                                                                  : Answer::Impossible);
    const auto lead = leads_.find(graph_.component_of(node));
    const int start = lead == leads_.end() ? -1 : airspace_.start_of(lead->second.pockets.front());
    outcome.doubtful_points.push_back(start < 0 ? std::nullopt : std::optional(graph_.nodes()[start].feet));
  }
  return outcome;
}

}  // namespace levelproof
