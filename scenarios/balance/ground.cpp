// What the ground itself offers: sight, cover, and the spots that rule it.
#include <fmt/core.h>

#include "core/point_clusters.h"
#include "core/text.h"
#include "metrics/statistics/statistics.h"
#include "scenarios/balance/stages.h"
#include "scenarios/balance/viewpoints.h"

namespace levelproof {
namespace {

// A map of less ground gets fewer points in proportion, down to this share.
constexpr double large_map_m2 = 4000;
constexpr double least_points_share = 0.15;
constexpr double most_cells = 16000;
constexpr double least_cell_m = 1;
constexpr double heat_storey_m = 2;
constexpr double least_open_ground_m2 = 100;
constexpr std::size_t most_findings = 5;

// A dominant spot has this much of the ground in range under its gun, and at least this area.
constexpr double least_command = 0.4;
constexpr double least_commanded_m2 = 200;
constexpr double least_overlook_m = 1.5;
// Times the usual exposure, and the share of return fire that ducking escapes: on high ground, either will do.
constexpr double high_ground_lead = 2;
constexpr double high_ground_shelter = 0.6;
constexpr double bunker_lead = 3;
constexpr double bunker_shelter = 0.75;
constexpr double one_spot_m = 8;

// Spreads each label to the spots that are fewest steps from it. Those that no lane leads to keep -1.
std::vector<int> nearest_labels(const Arena& arena, const std::vector<int>& spots) {
  std::vector<int> labels(arena.size(), -1);
  std::vector<int> queue = spots;
  for (int index = 0; index < std::ssize(spots); ++index) labels[spots[index]] = index;
  for (std::size_t next = 0; next < queue.size(); ++next) {
    const int spot = queue[next];
    for (const int neighbour : arena.ring(spot)) {
      if (neighbour < 0 || labels[neighbour] >= 0) continue;
      labels[neighbour] = labels[spot];
      queue.push_back(neighbour);
    }
    for (const Bypass& bypass : arena.bypasses_from(spot)) {
      if (labels[bypass.to] >= 0) continue;
      labels[bypass.to] = labels[spot];
      queue.push_back(bypass.to);
    }
  }
  return labels;
}

void lay_cells(Weighing& weighing, const ArenaField& to_cover, const std::vector<int>& vantage_of) {
  const Arena& arena = weighing.arena();
  Balance& balance = weighing.balance;
  const double pitch = arena.chart().pitch();
  const double across = std::max(std::round(least_cell_m / pitch), std::ceil(std::sqrt(arena.size() / most_cells)));
  balance.cell_size = across * pitch;
  std::map<std::pair<double, double>, std::vector<int>> columns;
  std::vector<int> counts;
  for (int spot = 0; spot < arena.size(); ++spot) {
    const Vec3 point = arena.chart().lattice_point(arena.feet(spot));
    const auto middle = [&](double at) { return (std::floor(at / across) * across + (across - 1) / 2) * pitch; };
    const Vec3 centre{middle(point.x), arena.feet(spot).y, middle(point.z)};
    std::vector<int>& column = columns[{centre.x, centre.z}];
    auto cell = std::ranges::find_if(
        column, [&](int other) { return std::abs(balance.cells[other].centre.y - centre.y) < heat_storey_m; });
    if (cell == column.end()) {
      cell = column.insert(cell, static_cast<int>(counts.size()));
      balance.cells.push_back({centre});
      counts.push_back(0);
    }
    weighing.cell_of.push_back(*cell);
    HeatCell& own = balance.cells[*cell];
    ++counts[*cell];
    own.centre.y = std::min(own.centre.y, centre.y);
    own.cover_distance += static_cast<float>(to_cover.cost(spot));
    if (vantage_of[spot] >= 0) own.exposure += static_cast<float>(balance.vantages[vantage_of[spot]].exposure);
  }
  for (std::size_t cell = 0; cell < counts.size(); ++cell) {
    balance.cells[cell].cover_distance /= static_cast<float>(counts[cell]);
    balance.cells[cell].exposure /= static_cast<float>(counts[cell]);
  }
}

// The largest first.
std::vector<std::vector<int>> open_stretches(const Arena& arena, const ArenaField& to_cover, double limit) {
  std::vector<bool> is_taken(arena.size());
  std::vector<std::vector<int>> stretches;
  for (int first = 0; first < arena.size(); ++first) {
    std::vector<int> stretch;
    const auto take = [&](int spot) {
      if (spot < 0 || is_taken[spot] || to_cover.cost(spot) <= limit) return;
      is_taken[spot] = true;
      stretch.push_back(spot);
    };
    take(first);
    // NOLINTNEXTLINE(modernize-loop-convert): it grows as it is read.
    for (std::size_t next = 0; next < stretch.size(); ++next) std::ranges::for_each(arena.ring(stretch[next]), take);
    if (static_cast<double>(stretch.size()) * arena.spot_area() >= least_open_ground_m2)
      stretches.push_back(std::move(stretch));
  }
  std::ranges::stable_sort(stretches, std::greater(), &std::vector<int>::size);
  return stretches;
}

void note_more(const Weighing& weighing, std::size_t count, std::string_view code) {
  if (count > most_findings)
    weighing.report.notes.push_back(
        fmt::format("only the worst {} of {} places are listed as {}", most_findings, count, code));
}

void check_cover(const Weighing& weighing, const ArenaField& to_cover) {
  const Arena& arena = weighing.arena();
  const double limit = weighing.rules().max_cover_distance;
  const std::vector<std::vector<int>> stretches = open_stretches(arena, to_cover, limit);
  for (std::size_t i = 0; i < std::min(stretches.size(), most_findings); ++i) {
    const std::vector<int>& stretch = stretches[i];
    const auto count = static_cast<double>(stretch.size());
    Vec3 centre;
    for (const int spot : stretch) centre += arena.feet(spot) / count;
    const int middle = std::ranges::min(stretch, {}, [&](int spot) { return distance(arena.feet(spot), centre); });
    const double worst = to_cover.cost(std::ranges::max(stretch, {}, [&](int spot) { return to_cover.cost(spot); }));
    const std::string lack = std::isfinite(worst)
                                 ? fmt::format("is more than {} m from cover, and up to {:.0f} m, a run of {:.1f} s",
                                               format_number(limit), worst, worst / arena.chart().body().speed)
                                 : "has no cover at all";
    weighing.warn("no-cover", "open ground", arena.feet(middle),
                  fmt::format("{:.0f} m2 of ground round {} {}. Add something solid there, at least {:.1f} m high",
                              count * arena.spot_area(), weighing.at(arena.feet(middle)), lack,
                              std::ceil(arena.eyes().crouching * 10) / 10));
  }
  note_more(weighing, stretches.size(), "no-cover");
  int sheltered = 0;
  int open = 0;
  for (int spot = 0; spot < arena.size(); ++spot) {
    sheltered += to_cover.cost(spot) <= cover_at_hand_m ? 1 : 0;
    open += to_cover.cost(spot) > limit ? 1 : 0;
  }
  weighing.set_metric("cover_percent", 100.0 * sheltered / arena.size());
  weighing.set_metric("open_ground_percent", 100.0 * open / arena.size());
}

double shelter_of(const Vantage& vantage) { return std::max(0.0, 1 - vantage.crouched_exposure / vantage.exposure); }

bool dominates(const Vantage& vantage, const Command& command, double usual, double point_area) {
  if (vantage.exposure < least_command || command.points * point_area < least_commanded_m2) return false;
  if (command.height >= least_overlook_m)
    return vantage.exposure >= high_ground_lead * usual || shelter_of(vantage) >= high_ground_shelter;
  return vantage.exposure >= bunker_lead * usual && shelter_of(vantage) >= bunker_shelter;
}

void check_dominance(const Weighing& weighing, const Vantages& sight) {
  const Arena& arena = weighing.arena();
  const double point_area = arena.size() * arena.spot_area() / static_cast<double>(sight.points.size());
  std::vector<double> exposures;
  exposures.reserve(sight.points.size());
  for (const Vantage& vantage : sight.points) exposures.push_back(vantage.exposure);
  const double usual = median_of(exposures).value_or(0);
  std::vector<int> points;
  for (int point = 0; point < std::ssize(sight.points); ++point) {
    if (dominates(sight.points[point], sight.commands[point], usual, point_area)) points.push_back(point);
  }
  std::ranges::stable_sort(points, std::greater(), [&](int point) { return sight.commands[point].points; });
  std::vector<Vec3> places;
  places.reserve(points.size());
  for (const int point : points) places.push_back(sight.points[point].position - up(arena.eyes().standing));
  std::vector<std::vector<int>> spots = chains_of(places, std::max(one_spot_m, 2 * std::sqrt(point_area)));
  std::ranges::sort(spots);
  for (std::size_t i = 0; i < std::min(spots.size(), most_findings); ++i) {
    const int best = spots[i].front();
    const Vantage& vantage = sight.points[points[best]];
    const Command& command = sight.commands[points[best]];
    const bool can_duck = shelter_of(vantage) >= high_ground_shelter;
    weighing.warn(
        "dominant-spot", "vantage point", places[best],
        fmt::format(
            "from {}{}, a player can shoot at {:.0f} m2, which is {:.0f}% of the ground in range{}{}. {}",
            weighing.at(places[best]),
            command.height >= least_overlook_m ? fmt::format(", on average {:.1f} m above its targets", command.height)
                                               : "",
            command.points * point_area, 100 * vantage.exposure,
            vantage.exposure >= high_ground_lead * usual ? fmt::format(" where {:.0f}% is usual", 100 * usual) : "",
            can_duck ? fmt::format(", and can duck out of {:.0f}% of the return fire", 100 * shelter_of(vantage)) : "",
            can_duck ? "Lower its cover, or break up its view" : "Lower it, or break up its view"));
  }
  note_more(weighing, spots.size(), "dominant-spot");
  weighing.set_metric("dominant_spots", static_cast<double>(spots.size()));
}

void add_sight_metrics(const Weighing& weighing) {
  const std::vector<Vantage>& vantages = weighing.balance.vantages;
  const auto count = static_cast<double>(vantages.size());
  const auto set_mean = [&](const std::string& name, double scale, auto field) {
    double sum = 0;
    int known = 0;
    for (const Vantage& vantage : vantages) {
      const std::optional<double> value = vantage.*field;
      sum += value.value_or(0);
      known += value ? 1 : 0;
    }
    if (known > 0) weighing.set_metric(name, scale * sum / known);
  };
  weighing.set_metric("area_m2", weighing.arena().size() * weighing.arena().spot_area());
  weighing.set_metric("points", count);
  set_mean("in_sight_percent", 100 / std::max(count - 1, 1.0), &Vantage::connectivity);
  set_mean("isovist_area_m2", 1, &Vantage::isovist_area);
  set_mean("sightline_m", 1, &Vantage::longest_sightline);
  set_mean("mean_depth", 1, &Vantage::mean_depth);
  set_mean("exposure_percent", 100, &Vantage::exposure);
  set_mean("crouched_exposure_percent", 100, &Vantage::crouched_exposure);
}

}  // namespace

void weigh_ground(Weighing& weighing) {
  const Arena& arena = weighing.arena();
  const double share = std::clamp(arena.size() * arena.spot_area() / large_map_m2, least_points_share, 1.0);
  Random random = weighing.random_for("sight");
  const std::vector<int> spots = stratified_spots(arena, static_cast<int>(share * weighing.rules().points), random);
  std::vector<Vec3> eyes;
  eyes.reserve(spots.size());
  for (const int spot : spots) eyes.push_back(eyes_near(arena, spot, random));
  const Vantages sight = survey_sight(arena.lines(), eyes, weighing.workspace.profile(), weighing.workspace.threads());
  weighing.balance.vantages = sight.points;

  std::vector<ArenaField::Source> shelters;
  for (int spot = 0; spot < arena.size(); ++spot) {
    if (arena.cover(spot) != 0) shelters.push_back({spot});
  }
  const ArenaField to_cover(arena, ArenaField::Sense::Towards, shelters);
  lay_cells(weighing, to_cover, nearest_labels(arena, spots));
  add_sight_metrics(weighing);
  check_cover(weighing, to_cover);
  check_dominance(weighing, sight);
}

}  // namespace levelproof
