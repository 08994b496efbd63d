// Measures what the ground itself offers: sight, cover, and the spots that dominate it.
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
constexpr double min_points_share = 0.15;
constexpr double max_cells = 16000;
constexpr double min_cell_m = 1;
constexpr double heat_storey_m = 2;
constexpr double min_open_ground_m2 = 100;
constexpr std::size_t max_findings = 5;

// A dominant spot can fire at this share of the ground in range, and at least this area.
constexpr double min_command = 0.4;
constexpr double min_commanded_m2 = 200;
constexpr double min_overlook_m = 1.5;
// A lead is a multiple of the usual exposure; a shelter is the share of return fire that ducking escapes. On high
// ground either will do, and a bunker needs both.
constexpr double high_ground_lead = 2;
constexpr double high_ground_shelter = 0.6;
constexpr double bunker_lead = 3;
constexpr double bunker_shelter = 0.75;
constexpr double one_spot_m = 8;

// Spreads each label to the nodes that are fewest steps from it. Those that no edge leads to keep -1.
std::vector<int> nearest_labels(const TacticalMap& map, const std::vector<int>& nodes) {
  std::vector<int> labels(map.size(), -1);
  std::vector<int> queue = nodes;
  for (int index = 0; index < std::ssize(nodes); ++index) labels[nodes[index]] = index;
  for (std::size_t next = 0; next < queue.size(); ++next) {
    const int node = queue[next];
    for (const int neighbour : map.ring(node)) {
      if (neighbour < 0 || labels[neighbour] >= 0) continue;
      labels[neighbour] = labels[node];
      queue.push_back(neighbour);
    }
    for (const ExtraEdge& extra_edge : map.extra_edges_from(node)) {
      if (labels[extra_edge.to] >= 0) continue;
      labels[extra_edge.to] = labels[node];
      queue.push_back(extra_edge.to);
    }
  }
  return labels;
}

void lay_cells(BalanceContext& context, const DistanceField& to_cover, const std::vector<int>& vantage_of) {
  const TacticalMap& map = context.map();
  Balance& balance = context.balance;
  const double pitch = map.nav_grid().pitch();
  const double across = std::max(std::round(min_cell_m / pitch), std::ceil(std::sqrt(map.size() / max_cells)));
  balance.cell_size = across * pitch;
  std::map<std::pair<double, double>, std::vector<int>> columns;
  std::vector<int> counts;
  for (int node = 0; node < map.size(); ++node) {
    const Vec3 point = map.nav_grid().lattice_point(map.feet(node));
    const auto middle = [&](double at) { return (std::floor(at / across) * across + (across - 1) / 2) * pitch; };
    const Vec3 centre{middle(point.x), map.feet(node).y, middle(point.z)};
    std::vector<int>& column = columns[{centre.x, centre.z}];
    auto cell = std::ranges::find_if(
        column, [&](int other) { return std::abs(balance.cells[other].centre.y - centre.y) < heat_storey_m; });
    if (cell == column.end()) {
      cell = column.insert(cell, static_cast<int>(counts.size()));
      balance.cells.push_back({centre});
      counts.push_back(0);
    }
    context.cell_of.push_back(*cell);
    HeatCell& own = balance.cells[*cell];
    ++counts[*cell];
    own.centre.y = std::min(own.centre.y, centre.y);
    own.cover_distance += static_cast<float>(to_cover.cost(node));
    if (vantage_of[node] >= 0) own.exposure += static_cast<float>(balance.vantages[vantage_of[node]].exposure);
  }
  for (std::size_t cell = 0; cell < counts.size(); ++cell) {
    balance.cells[cell].cover_distance /= static_cast<float>(counts[cell]);
    balance.cells[cell].exposure /= static_cast<float>(counts[cell]);
  }
}

// The connected stretches of ground that are further than `limit` from cover, the largest first.
std::vector<std::vector<int>> open_stretches(const TacticalMap& map, const DistanceField& to_cover, double limit) {
  std::vector<bool> is_taken(map.size());
  std::vector<std::vector<int>> stretches;
  for (int first = 0; first < map.size(); ++first) {
    std::vector<int> stretch;
    const auto take = [&](int node) {
      if (node < 0 || is_taken[node] || to_cover.cost(node) <= limit) return;
      is_taken[node] = true;
      stretch.push_back(node);
    };
    take(first);
    // NOLINTNEXTLINE(modernize-loop-convert): it grows as it is read.
    for (std::size_t next = 0; next < stretch.size(); ++next) std::ranges::for_each(map.ring(stretch[next]), take);
    if (static_cast<double>(stretch.size()) * map.node_area() >= min_open_ground_m2)
      stretches.push_back(std::move(stretch));
  }
  std::ranges::stable_sort(stretches, std::greater(), &std::vector<int>::size);
  return stretches;
}

void note_more(const BalanceContext& context, std::size_t count, std::string_view code) {
  if (count > max_findings)
    context.output.notes.push_back(
        {NoteKind::Truncated,
         fmt::format("only the worst {} of {} places are listed as {}", max_findings, count, code),
         {std::string(code)}});
}

void check_cover(const BalanceContext& context, const DistanceField& to_cover) {
  const TacticalMap& map = context.map();
  const double limit = context.rules().max_cover_distance;
  const std::vector<std::vector<int>> stretches = open_stretches(map, to_cover, limit);
  for (std::size_t i = 0; i < std::min(stretches.size(), max_findings); ++i) {
    const std::vector<int>& stretch = stretches[i];
    const auto count = static_cast<double>(stretch.size());
    Vec3 centre;
    for (const int node : stretch) centre += map.feet(node) / count;
    const int middle = std::ranges::min(stretch, {}, [&](int node) { return distance(map.feet(node), centre); });
    const double worst = to_cover.cost(std::ranges::max(stretch, {}, [&](int node) { return to_cover.cost(node); }));
    const std::string lack = std::isfinite(worst)
                                 ? fmt::format("is more than {} m from cover, and up to {:.0f} m, a run of {:.1f} s",
                                               format_number(limit), worst, worst / map.nav_grid().body().speed)
                                 : "has no cover at all";
    context.warn("no-cover", "open ground", map.feet(middle),
                 fmt::format("{:.0f} m2 of ground round {} {}. Add something solid there, at least {:.1f} m high",
                             count * map.node_area(), context.at(map.feet(middle)), lack,
                             std::ceil(map.eyes().crouching * 10) / 10));
  }
  note_more(context, stretches.size(), "no-cover");
  int sheltered = 0;
  int open = 0;
  for (int node = 0; node < map.size(); ++node) {
    sheltered += to_cover.cost(node) <= cover_at_hand_m ? 1 : 0;
    open += to_cover.cost(node) > limit ? 1 : 0;
  }
  context.set_metric("cover_percent", 100.0 * sheltered / map.size());
  context.set_metric("open_ground_percent", 100.0 * open / map.size());
}

double shelter_of(const Vantage& vantage) { return std::max(0.0, 1 - vantage.crouched_exposure / vantage.exposure); }

bool dominates(const Vantage& vantage, const FieldOfFire& field_of_fire, double lead, double point_area) {
  if (vantage.exposure < min_command || field_of_fire.points * point_area < min_commanded_m2) return false;
  if (field_of_fire.height >= min_overlook_m)
    return lead >= high_ground_lead || shelter_of(vantage) >= high_ground_shelter;
  return lead >= bunker_lead && shelter_of(vantage) >= bunker_shelter;
}

void check_dominance(const BalanceContext& context, const ViewpointSet& sight) {
  const TacticalMap& map = context.map();
  const double point_area = map.size() * map.node_area() / static_cast<double>(sight.points.size());
  const double usual = median_of(mapped(sight.points, &Vantage::exposure)).value_or(0);
  const double usual_points =
      median_of(mapped(sight.fields_of_fire, [](const FieldOfFire& field) { return 1.0 * field.points; })).value_or(0);
  std::vector<int> points;
  for (int point = 0; point < std::ssize(sight.points); ++point) {
    // At the far end of a map, little ground is in range, so a large share of it need not be much.
    const double lead =
        std::min(sight.points[point].exposure / usual, sight.fields_of_fire[point].points / usual_points);
    if (dominates(sight.points[point], sight.fields_of_fire[point], lead, point_area)) points.push_back(point);
  }
  std::ranges::stable_sort(points, std::greater(), [&](int point) { return sight.fields_of_fire[point].points; });
  const std::vector<Vec3> positions =
      mapped(points, [&](int point) { return sight.points[point].position - up(map.eyes().standing); });
  std::vector<std::vector<int>> clusters = cluster_points(positions, std::max(one_spot_m, 2 * std::sqrt(point_area)));
  std::ranges::sort(clusters);
  for (std::size_t i = 0; i < std::min(clusters.size(), max_findings); ++i) {
    const int best = clusters[i].front();
    const Vantage& vantage = sight.points[points[best]];
    const FieldOfFire& field_of_fire = sight.fields_of_fire[points[best]];
    const bool can_duck = shelter_of(vantage) >= high_ground_shelter;
    context.warn(
        "dominant-spot", "vantage point", positions[best],
        fmt::format(
            "from {}{}, a player can shoot at {:.0f} m2, which is {:.0f}% of the ground in range{}{}. {}",
            context.at(positions[best]),
            field_of_fire.height >= min_overlook_m
                ? fmt::format(", on average {:.1f} m above its targets", field_of_fire.height)
                : "",
            field_of_fire.points * point_area, 100 * vantage.exposure,
            vantage.exposure >= high_ground_lead * usual ? fmt::format(" where {:.0f}% is usual", 100 * usual) : "",
            can_duck ? fmt::format(", and can duck out of {:.0f}% of the return fire", 100 * shelter_of(vantage)) : "",
            can_duck ? "Lower its cover, or break up its view" : "Lower it, or break up its view"));
  }
  note_more(context, clusters.size(), "dominant-spot");
  context.set_metric("dominant_spots", static_cast<double>(clusters.size()));
}

void add_sight_metrics(const BalanceContext& context) {
  const std::vector<Vantage>& vantages = context.balance.vantages;
  const auto count = static_cast<double>(vantages.size());
  const auto set_mean = [&](const std::string& name, double scale, auto field) {
    double sum = 0;
    int known = 0;
    for (const Vantage& vantage : vantages) {
      const std::optional<double> value = vantage.*field;
      sum += value.value_or(0);
      known += value ? 1 : 0;
    }
    if (known > 0) context.set_metric(name, scale * sum / known);
  };
  context.set_metric("area_m2", context.map().size() * context.map().node_area());
  context.set_metric("points", count);
  set_mean("in_sight_percent", 100 / std::max(count - 1, 1.0), &Vantage::connectivity);
  set_mean("isovist_area_m2", 1, &Vantage::isovist_area);
  set_mean("sightline_m", 1, &Vantage::longest_sightline);
  set_mean("mean_depth", 1, &Vantage::mean_depth);
  set_mean("exposure_percent", 100, &Vantage::exposure);
  set_mean("crouched_exposure_percent", 100, &Vantage::crouched_exposure);
}

}  // namespace

void measure_ground(BalanceContext& context) {
  const TacticalMap& map = context.map();
  const double share = std::clamp(map.size() * map.node_area() / large_map_m2, min_points_share, 1.0);
  Random random = context.random_for("sight");
  const std::vector<int> nodes = stratified_nodes(map, static_cast<int>(share * context.rules().points), random);
  const std::vector<Vec3> eyes = mapped(nodes, [&](int node) { return eyes_near(map, node, random); });
  const ViewpointSet sight =
      measure_viewpoints(map.lines(), eyes, context.workspace.profile(), context.workspace.threads());
  context.balance.vantages = sight.points;

  std::vector<DistanceField::Source> shelters;
  for (int node = 0; node < map.size(); ++node) {
    if (map.cover(node) != 0) shelters.push_back({node});
  }
  const DistanceField to_cover(map, DistanceField::Sense::Towards, shelters);
  lay_cells(context, to_cover, nearest_labels(map, nodes));
  add_sight_metrics(context);
  check_cover(context, to_cover);
  check_dominance(context, sight);
}

}  // namespace levelproof
