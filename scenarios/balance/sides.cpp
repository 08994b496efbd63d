// What each side has before a shot is fired: its ways, its safe ground, its items and its cover.
#include <fmt/core.h>

#include "core/text.h"
#include "metrics/findings/trail.h"
#include "metrics/statistics/statistics.h"
#include "scenarios/balance/stages.h"

namespace levelproof {
namespace {

// Ground is a side's own above this safety (Liapis, Yannakakis and Togelius, 2013).
constexpr double safe_ground = 0.35;
// The lattice cannot tell ways apart that differ by less.
constexpr double least_lead_m = 2;
// A side lacks cover if it has under this share of another's, and that is at least so much of its ground.
constexpr double least_cover_ratio = 0.6;
constexpr double least_cover_gap = 0.05;

struct Claim {
  int side = -1;
  double safety = 0;
};

// Only the nearest side has any safety at a place, and the second nearest decides how much.
Claim claim_of(const std::vector<double>& costs) {
  const auto nearest = static_cast<int>(std::ranges::min_element(costs) - costs.begin());
  const double own = costs[nearest];
  if (!std::isfinite(own)) return {};
  double rival = infinity;
  for (int side = 0; side < std::ssize(costs); ++side) rival = side == nearest ? rival : std::min(rival, costs[side]);
  return {nearest, !std::isfinite(rival) ? 1 : rival == own ? 0 : (rival - own) / (rival + own)};
}

double value_of(const Marker& item, const Fairness& rules) {
  return item.value.value_or(rules.values.contains(item.item_kind) ? rules.values.at(item.item_kind) : 1);
}

// Its length is that of the run that the body made, and of the little that is left to the marker.
SideWay way_to_goal(const Weighing& weighing, int side, int goal) {
  const Battlefield& field = weighing.field;
  const Marker& marker = *field.goals()[goal];
  const ArenaField& towards = field.towards_goal(goal);
  SideWay way{marker.name, "goal"};
  if (const auto route =
          Strider::travel(field.arena(), field.camps()[side].posts[field.nearest_post(side, towards)], towards)) {
    Walker walker = field.arena().walker();
    BodyState end;
    way.trail = trail_of(walker, *route, &end);
    way.length = way.trail.length + horizontal_distance(end.feet, marker.position);
  }
  return way;
}

void add_goals(const Weighing& weighing) {
  const Battlefield& field = weighing.field;
  for (int goal = 0; goal < std::ssize(field.goals()); ++goal) {
    std::vector<double> costs;
    costs.reserve(field.sides());
    for (int side = 0; side < field.sides(); ++side) costs.push_back(field.cost_of(side, field.towards_goal(goal)));
    const Claim claim = claim_of(costs);
    for (int side = 0; side < field.sides(); ++side) {
      if (field.guards(side, goal)) continue;
      SideWay& way = weighing.balance.sides[side].ways.emplace_back(way_to_goal(weighing, side, goal));
      way.safety = side == claim.side ? claim.safety : 0;
      if (!way.length)
        doubt_fairness(weighing.report, field.has_teams(),
                       fmt::format("balance found no way from {} to {}, so their ways are not compared",
                                   weighing.name_of(side), way.target));
    }
  }
}

// Returns the value of all items that any side gets to.
double add_items(const Weighing& weighing) {
  const Battlefield& field = weighing.field;
  double total = 0;
  int lost = 0;
  for (const Marker& item : weighing.workspace.level().markers) {
    if (item.kind != MarkerKind::Item) continue;
    std::vector<double> costs(field.sides(), infinity);
    for (const int spot : field.arena().spots_touching(item)) {
      const double rest = horizontal_distance(field.arena().feet(spot), item.position);
      for (int side = 0; side < field.sides(); ++side)
        costs[side] = std::min(costs[side], field.cost_from(side, spot) + rest);
    }
    const Claim claim = claim_of(costs);
    const double value = value_of(item, weighing.rules());
    total += claim.side >= 0 ? value : 0;
    lost += claim.side >= 0 ? 0 : 1;
    for (int side = 0; side < field.sides(); ++side) {
      Side& own = weighing.balance.sides[side];
      own.ways.push_back({item.name, item.item_kind.empty() ? "item" : item.item_kind, value,
                          std::isfinite(costs[side]) ? std::optional(costs[side]) : std::nullopt,
                          side == claim.side ? claim.safety : 0});
      own.resource_safety += value * own.ways.back().safety;
    }
  }
  if (lost > 0)
    weighing.report.notes.push_back(
        fmt::format("balance leaves out {} that it found no way to", counted(lost, "item")));
  return total;
}

Vec3 nearest_rival(const Battlefield& field, int side, const Vec3& point) {
  Vec3 nearest{infinity, 0, 0};
  for (int rival = 0; rival < field.sides(); ++rival) {
    for (const Post& post : field.camps()[rival].posts) {
      if (rival != side && length_squared(post.state.feet - point) < length_squared(nearest - point))
        nearest = post.state.feet;
    }
  }
  return nearest;
}

void add_ground(const Weighing& weighing) {
  const Battlefield& field = weighing.field;
  const Arena& arena = field.arena();
  std::vector<Side>& sides = weighing.balance.sides;
  std::vector<int> owners(arena.size());
  std::vector<ArenaField::Source> shelters;
  std::vector<double> costs(field.sides());
  for (int spot = 0; spot < arena.size(); ++spot) {
    for (int side = 0; side < field.sides(); ++side) costs[side] = field.cost_from(side, spot);
    const Claim claim = claim_of(costs);
    owners[spot] = claim.side;
    if (claim.safety > safe_ground) sides[claim.side].safe_area += arena.spot_area();
    if (claim.side < 0 || arena.cover(spot) == 0) continue;
    const Vec3& feet = arena.feet(spot);
    if ((arena.cover(spot) & cover_bits_facing(nearest_rival(field, claim.side, feet) - feet)) != 0)
      shelters.push_back({spot});
  }
  const ArenaField to_shelter(arena, ArenaField::Sense::Towards, shelters);
  std::vector<int> owned(sides.size());
  for (int spot = 0; spot < arena.size(); ++spot) {
    if (owners[spot] < 0) continue;
    ++owned[owners[spot]];
    if (to_shelter.cost(spot) <= cover_at_hand_m) ++sides[owners[spot]].cover_share;
  }
  for (std::size_t side = 0; side < sides.size(); ++side) sides[side].cover_share /= std::max(owned[side], 1);
}

// A side's ways to its goals, the shortest first. None unless all were found.
std::vector<const SideWay*> goal_ways_of(const Weighing& weighing, int side) {
  std::vector<const SideWay*> ways;
  for (int goal = 0; goal < std::ssize(weighing.field.goals()); ++goal) {
    if (!weighing.field.guards(side, goal)) ways.push_back(&weighing.balance.sides[side].ways[ways.size()]);
  }
  if (!std::ranges::all_of(ways, [](const SideWay* way) { return way->length.has_value(); })) return {};
  std::ranges::stable_sort(ways, {}, [](const SideWay* way) { return *way->length; });
  return ways;
}

// A goal that only some get to.
void compare_access(Weighing& weighing) {
  const std::vector<Side>& sides = weighing.balance.sides;
  const auto is_goal = [](const SideWay& way) { return way.kind == "goal"; };
  const auto is_found = [&](const SideWay& way) { return is_goal(way) && way.length.has_value(); };
  const auto shut_out = std::ranges::find_if(sides, [&](const Side& side) {
    return std::ranges::any_of(side.ways, is_goal) && std::ranges::none_of(side.ways, is_found);
  });
  for (int side = 0; shut_out != sides.end() && side < std::ssize(sides) && weighing.edges.empty(); ++side) {
    const auto way = std::ranges::find_if(sides[side].ways, is_found);
    if (way == sides[side].ways.end()) continue;
    weighing.edges[side].push_back(
        {"ways",
         fmt::format("it gets to {} in {:.1f} m, and no way to a goal was found for {}", way->target,
                     way->length.value_or(0), shut_out->name),
         fmt::format("Give {} a way; the reach check, started at its spawn {}, says what stops it", shut_out->name,
                     weighing.at(shut_out->spawns.front())),
         shut_out->spawns.front()});
  }
}

// Each side's nearest goal is held against the others' nearest, then the second nearest, and so on: a goal at one
// side's door is fair if the others have one too.
void compare_ways(Weighing& weighing) {
  std::vector<std::vector<const SideWay*>> ways;
  ways.reserve(weighing.field.sides());
  for (int side = 0; side < weighing.field.sides(); ++side) ways.push_back(goal_ways_of(weighing, side));
  for (std::size_t rank = 0; weighing.edges.empty(); ++rank) {
    std::vector<int> sides;
    std::vector<double> lengths;
    for (int side = 0; side < std::ssize(ways); ++side) {
      if (rank >= ways[side].size()) continue;
      sides.push_back(side);
      lengths.push_back(*ways[side][rank]->length);
    }
    if (sides.size() < 2) return;
    if (rank == 0) weighing.set_metric("way_balance", balance_of(lengths));
    const auto [least, most] = std::minmax_element(lengths.begin(), lengths.end());
    const double allowed = *most * (1 - weighing.rules().max_advantage);
    if (*least >= allowed || *most - *least < least_lead_m) continue;
    const int near = sides[least - lengths.begin()];
    const int far = sides[most - lengths.begin()];
    const std::string& goal = ways[near][rank]->target;
    const std::string& other = ways[far][rank]->target;
    weighing.edges[near].push_back(
        {"ways",
         fmt::format("its way to {} is {:.1f} m and {}'s{} {:.1f} m, so {:.0f}% shorter where {:.0f}% is allowed", goal,
                     *least, weighing.name_of(far), goal == other ? "" : " to " + other, *most,
                     100 * (1 - *least / *most), 100 * weighing.rules().max_advantage),
         fmt::format("Move the goal or the spawns until its way is at least {:.1f} m longer", allowed - *least),
         (*std::ranges::find(weighing.field.goals(), goal, &Marker::name))->position});
  }
}

struct Extremes {
  int worst;
  int best;
};

Extremes compare(const Weighing& weighing, double Side::*measure, const std::string& metric) {
  std::vector<double> values;
  values.reserve(weighing.balance.sides.size());
  for (const Side& side : weighing.balance.sides) values.push_back(side.*measure);
  weighing.set_metric(metric, balance_of(values));
  const auto [least, most] = std::minmax_element(values.begin(), values.end());
  return {static_cast<int>(least - values.begin()), static_cast<int>(most - values.begin())};
}

// The lead is taken as a share of all items. Two sides that each have next to nothing safe differ by a large ratio.
void compare_items(Weighing& weighing, double total) {
  const std::vector<Side>& sides = weighing.balance.sides;
  const auto [worst, best] = compare(weighing, &Side::resource_safety, "resource_balance");
  if (sides[best].resource_safety - sides[worst].resource_safety <= weighing.rules().max_advantage * total) return;
  const SideWay& safest =
      *std::ranges::max_element(sides[best].ways, {}, [](const SideWay& way) { return way.value * way.safety; });
  weighing.edges[best].push_back(
      {"items",
       fmt::format("it has {:.0f}% of the items' value safely, and {} {:.0f}%",
                   100 * sides[best].resource_safety / total, sides[worst].name,
                   100 * sides[worst].resource_safety / total),
       fmt::format("Move {} towards the middle, or give {} its like", safest.target, sides[worst].name),
       std::ranges::find(weighing.workspace.level().markers, safest.target, &Marker::name)->position});
}

// A plain spawn's own ground is too small a patch to judge by.
void compare_cover(Weighing& weighing) {
  const std::vector<Side>& sides = weighing.balance.sides;
  const auto [worst, best] = compare(weighing, &Side::cover_share, "cover_balance");
  const double least = sides[worst].cover_share;
  const double most = sides[best].cover_share;
  if (sides.size() > 2 && !weighing.field.has_teams()) return;
  if (least >= least_cover_ratio * most || most - least < least_cover_gap) return;
  weighing.edges[best].push_back(
      {"cover",
       fmt::format("{:.0f}% of its ground has cover from the enemy within {} m, and {:.0f}% of {}'s", 100 * most,
                   cover_at_hand_m, 100 * least, sides[worst].name),
       fmt::format("Add cover between the middle and {}'s spawn at {}", sides[worst].name,
                   weighing.at(sides[worst].spawns.front())),
       sides[best].spawns.front()});
}

}  // namespace

void compare_sides(Weighing& weighing) {
  for (const Camp& camp : weighing.field.camps()) {
    Side& side = weighing.balance.sides.emplace_back(Side{camp.name});
    for (const Marker* spawn : camp.spawns) side.spawns.push_back(spawn->position);
  }
  add_goals(weighing);
  const double items = add_items(weighing);
  add_ground(weighing);
  compare_ways(weighing);
  if (weighing.field.has_teams()) compare_access(weighing);
  if (items > 0) compare_items(weighing, items);
  compare_cover(weighing);
  compare(weighing, &Side::safe_area, "safe_area_balance");
}

}  // namespace levelproof
