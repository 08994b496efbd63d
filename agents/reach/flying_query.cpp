#include "agents/reach/flying_query.h"

#include "agents/reach/flying_prover.h"

namespace levelproof {
namespace {

constexpr int flights_per_place = 3;
constexpr int flights_per_wanted_place = 12;
constexpr int casual_refinements = 3;
// Other ways in are refined along with the likeliest, unless their squeeze is longer by this many base cells.
constexpr double longer_squeeze_in_cells = 2;

}  // namespace

AirPursuit::AirPursuit(Survey& survey, const Question& question)
    : survey_(survey),
      ground_(survey.ground_),
      graph_(survey.graph()),
      airspace_(survey.airspace_),
      question_(question),
      first_step_(airspace_.steps()),
      first_cell_(ground_.grid().cells().size()) {}

Outcome AirPursuit::run() {
  for (;; ++refinements_) {
    begin_round();
    flood();
    const std::vector<int> cells = is_settled_ || !has_budget() ? std::vector<int>{} : cells_in_doubt();
    if (cells.empty()) return outcome();
    ground_.refine(cells);
  }
}

bool AirPursuit::might_reach() {
  is_glance_ = true;
  begin_round();
  flood();
  return outcome().any() != Answer::Impossible;
}

bool AirPursuit::has_budget() const {
  return refinements_ < question_.most_refinements && airspace_.steps() - first_step_ < survey_.step_budget() &&
         ground_.grid().cells().size() - first_cell_ < least_cell_budget + survey_.base_cells();
}

bool AirPursuit::is_answered() const {
  return question_.is_answered([&](int node) { return is_known(node); });
}

void AirPursuit::begin_round() {
  airspace_.reset();
  known_.clear();
  wanted_.clear();
  leads_.clear();
  for (const int node : question_.wanted) wanted_.insert(graph_.place_of(node));
  for (const Move& move : graph_.moves()) {
    if (move.kind == MoveKind::Teleport) wanted_.insert(move.from);
  }
  admit(question_.starts);
  lodgers_.clear();
  if (is_settled_) return;
  for (const int node : ground_.lodgers()) {
    if (!is_known(node) && ground_.node_on(graph_.nodes()[node].foothold) != node)
      lodgers_.emplace(airspace_.pocket_of(node), node);
  }
}

void AirPursuit::admit(std::span<const int> nodes) {
  std::vector<int> added;
  for (const int place : graph_.places_from(nodes)) {
    if (known_.insert(place).second && graph_.nodes()[place].target < 0) added.push_back(place);
  }
  is_settled_ = question_.extent != Question::Extent::Everywhere && is_answered();
  if (is_settled_) return;
  for (const int place : added) graph_.for_each_node_of(place, [&](int node) { airspace_.add_source(node); });
}

void AirPursuit::flood() {
  while (!is_settled_) {
    const std::optional<int> pocket = airspace_.next();
    if (!pocket) return;
    look_round(*pocket);
  }
}

void AirPursuit::look_round(int pocket) {
  const SpaceGrid& grid = ground_.grid();
  const int span = airspace_[pocket].span;
  constexpr Heights any_height{-infinity, infinity};
  for (int foothold = grid.spans()[span].first_foothold; foothold >= 0; foothold = grid.footholds()[foothold].next) {
    const int node = ground_.node_on(foothold);
    if (node >= 0 && !is_known(node) && airspace_.pocket_of(node) == pocket) approach(node, pocket, any_height);
  }
  const auto approach_target = [&](int target, const Heights& heights) {
    const int node = ground_.node_of_target(target);
    if (is_wanted(node) && !is_known(node)) approach(node, pocket, heights);
  };
  ground_.for_each_touch(span, [&](const Touch& touch) { approach_target(touch.target, touch.heights); });
  if (grid.spans()[span].low == -infinity && ground_.void_target() >= 0)
    approach_target(ground_.void_target(), any_height);
  // A foothold can carry poses that the body cannot walk between, and names only one of them.
  for (auto [entry, last] = lodgers_.equal_range(pocket); entry != last; ++entry) {
    if (!is_known(entry->second)) approach(entry->second, pocket, any_height);
  }
}

void AirPursuit::approach(int node, int pocket, const Heights& heights) {
  if (is_settled_) return;
  Lead& lead = leads_[graph_.place_of(node)];
  lead.pockets.push_back(pocket);
  if (is_glance_) {
    is_settled_ = is_wanted(node) && PlaceSet(graph_, question_.wanted).has(node);
  } else if (is_worth_trying(node, pocket, lead)) {
    lead.tried.push_back(airspace_.cell_of(pocket).square);
    if (prove_flight(ground_, airspace_, pocket, node, heights)) return admit(std::array{node});
  }
  if (lead.pockets.size() > 1 || graph_.nodes()[node].target < 0) return;
  for (const Move& move : graph_.moves()) {
    if (move.from == node && !move.is_cut) airspace_.add_doubtful_source(move.to);
  }
}

// The likeliest few ways are tried that do not end next to each other.
bool AirPursuit::is_worth_trying(int node, int pocket, const Lead& lead) const {
  const Pocket& end = airspace_[pocket];
  const bool is_void = graph_.nodes()[node].target >= 0 && graph_.nodes()[node].target == ground_.void_target();
  if (is_void && end.room.low > -infinity) return false;
  // A pose may stand where the centre of its cell has no room, so one doubtful way to what is wanted is tried too.
  if (!end.is_likely() && (!is_wanted(node) || !lead.tried.empty())) return false;
  const Square& square = airspace_.cell_of(pocket).square;
  return std::ssize(lead.tried) < (is_wanted(node) ? flights_per_wanted_place : flights_per_place) &&
         std::ranges::none_of(lead.tried,
                              [&](const Square& other) {
                                return distance_between(square, other) < std::min(square.size, other.size);
                              }) &&
         airspace_.start_of(pocket) >= 0;
}

std::vector<int> AirPursuit::cells_in_doubt() {
  const SpaceGrid& grid = ground_.grid();
  const bool is_casual = question_.extent == Question::Extent::Everywhere && refinements_ < casual_refinements;
  const bool needs_answers = !is_answered();
  std::vector<int> cells;
  std::optional<double> longest_squeeze;
  for (const auto& [place, lead] : leads_) {
    const bool matters = (needs_answers && is_wanted(place)) || (is_casual && graph_.area_of(place) >= notable_area_m2);
    if (is_known(place) || !matters) continue;
    const double squeeze = airspace_.add_tight_cells(lead.pockets.front(), cells);
    if (airspace_[lead.pockets.front()].is_past_doubt) longest_squeeze = std::max(longest_squeeze.value_or(0), squeeze);
    // Each pocket that seemed to lead there may have been too generous, or each round would rule out just one.
    for (const int pocket : lead.pockets) {
      const int target = graph_.nodes()[place].target;
      const bool is_touch = target >= 0 && target != ground_.void_target();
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

Outcome AirPursuit::outcome() const {
  std::vector<int> approached;
  for (const auto& entry : leads_) {
    if (!is_known(entry.first)) approached.push_back(entry.first);
  }
  Outcome outcome{
      .answers = {}, .doubtful_spots = {}, .possible = graph_.places_from(approached), .is_complete = !is_settled_};
  std::erase_if(outcome.possible, [&](int place) { return is_known(place); });
  const PlaceSet possible(graph_, outcome.possible);
  for (const int node : question_.wanted) {
    outcome.answers.push_back(is_known(node)                      ? Answer::Proven
                              : is_settled_ || possible.has(node) ? Answer::Undecided
                                                                  : Answer::Impossible);
    const auto lead = leads_.find(graph_.place_of(node));
    const int start = lead == leads_.end() ? -1 : airspace_.start_of(lead->second.pockets.front());
    outcome.doubtful_spots.push_back(start < 0 ? std::nullopt : std::optional(graph_.nodes()[start].feet));
  }
  return outcome;
}

}  // namespace levelproof
