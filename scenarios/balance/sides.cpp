// Compares what each side has before a shot is fired: its paths to the goals, its safe ground, its items and its cover.
#include <fmt/core.h>

#include "core/text.h"
#include "metrics/findings/trail.h"
#include "metrics/statistics/statistics.h"
#include "scenarios/balance/stages.h"

namespace levelproof {
namespace {

// Ground is a side's own above this safety (Liapis, Yannakakis and Togelius, 2013).
constexpr double safe_ground = 0.35;
// The lattice cannot tell paths apart that differ by less.
constexpr double min_lead_m = 2;
// A side lacks cover if it has under this ratio of another side's, and the gap is at least this share of its ground.
constexpr double min_cover_ratio = 0.6;
constexpr double min_cover_gap = 0.05;

struct Claim {
  int side = -1;
  double safety = 0;
};

// Only the nearest side has any safety at a position, and the second nearest decides how much.
Claim claim_of(const std::vector<double>& costs) {
  assert(costs.size() >= 2);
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
SideWay way_to_goal(const BalanceContext& context, int side, int goal) {
  const Battlefield& field = context.field;
  const Marker& marker = *field.goals()[goal];
  const DistanceField& towards = field.towards_goal(goal);
  SideWay way{marker.name, "goal"};
  if (const auto route = PathFollower::travel(
          field.map(), field.groups()[side].spawn_poses[field.nearest_spawn_pose(side, towards)], towards)) {
    CharacterController controller = field.map().controller();
    BodyState end;
    way.trail = trail_of(controller, *route, &end);
    way.length = way.trail.length + horizontal_distance(end.feet, marker.position);
  }
  return way;
}

void add_goals(const BalanceContext& context) {
  const Battlefield& field = context.field;
  for (int goal = 0; goal < std::ssize(field.goals()); ++goal) {
    std::vector<double> costs(field.sides());
    for (int side = 0; side < field.sides(); ++side) costs[side] = field.cost_of(side, field.towards_goal(goal));
    const Claim claim = claim_of(costs);
    for (int side = 0; side < field.sides(); ++side) {
      if (field.guards(side, goal)) continue;
      SideWay& way = context.balance.sides[side].ways.emplace_back(way_to_goal(context, side, goal));
      way.safety = side == claim.side ? claim.safety : 0;
      if (!way.length)
        doubt_fairness(context.output, field.has_teams(), DoubtKind::Unproven,
                       fmt::format("balance found no way from {} to {}, so their ways are not compared",
                                   context.name_of(side), way.target));
    }
  }
}

// Returns the value of all items that any side gets to.
double add_items(const BalanceContext& context) {
  const Battlefield& field = context.field;
  double total = 0;
  int lost = 0;
  for (const Marker& item : context.workspace.level().markers) {
    if (item.kind != MarkerKind::Item) continue;
    std::vector<double> costs(field.sides(), infinity);
    for (const int node : field.map().nodes_touching(item)) {
      const double rest = horizontal_distance(field.map().feet(node), item.position);
      for (int side = 0; side < field.sides(); ++side)
        costs[side] = std::min(costs[side], field.cost_from(side, node) + rest);
    }
    const Claim claim = claim_of(costs);
    const double value = value_of(item, context.rules());
    total += claim.side >= 0 ? value : 0;
    lost += claim.side >= 0 ? 0 : 1;
    for (int side = 0; side < field.sides(); ++side) {
      Side& own = context.balance.sides[side];
      own.ways.push_back({item.name, item.item_kind.empty() ? "item" : item.item_kind, value,
                          std::isfinite(costs[side]) ? std::optional(costs[side]) : std::nullopt,
                          side == claim.side ? claim.safety : 0});
      own.resource_safety += value * own.ways.back().safety;
    }
  }
  if (lost > 0)
    context.output.notes.push_back(
        {NoteKind::LeftOut, fmt::format("balance leaves out {} that it found no way to", counted(lost, "item"))});
  return total;
}

Vec3 nearest_rival(const Battlefield& field, int side, const Vec3& point) {
  Vec3 nearest{infinity, 0, 0};
  for (int rival = 0; rival < field.sides(); ++rival) {
    for (const SpawnPose& spawn_pose : field.groups()[rival].spawn_poses) {
      if (rival != side && length_squared(spawn_pose.state.feet - point) < length_squared(nearest - point))
        nearest = spawn_pose.state.feet;
    }
  }
  return nearest;
}

void add_ground(const BalanceContext& context) {
  const Battlefield& field = context.field;
  const TacticalMap& map = field.map();
  std::vector<Side>& sides = context.balance.sides;
  std::vector<int> owners(map.size());
  std::vector<DistanceField::Source> shelters;
  std::vector<double> costs(field.sides());
  for (int node = 0; node < map.size(); ++node) {
    for (int side = 0; side < field.sides(); ++side) costs[side] = field.cost_from(side, node);
    const Claim claim = claim_of(costs);
    owners[node] = claim.side;
    if (claim.safety > safe_ground) sides[claim.side].safe_area += map.node_area();
    if (claim.side < 0 || map.cover(node) == 0) continue;
    const Vec3& feet = map.feet(node);
    if ((map.cover(node) & cover_bits_facing(nearest_rival(field, claim.side, feet) - feet)) != 0)
      shelters.push_back({node});
  }
  const DistanceField to_shelter(map, DistanceField::Sense::Towards, shelters);
  std::vector<int> owned(sides.size());
  for (int node = 0; node < map.size(); ++node) {
    if (owners[node] < 0) continue;
    ++owned[owners[node]];
    if (to_shelter.cost(node) <= cover_at_hand_m) ++sides[owners[node]].cover_share;
  }
  for (std::size_t side = 0; side < sides.size(); ++side) sides[side].cover_share /= std::max(owned[side], 1);
}

// A side's paths to its goals, the shortest first. None unless all were found.
std::vector<const SideWay*> goal_ways_of(const BalanceContext& context, int side) {
  std::vector<const SideWay*> ways;
  for (int goal = 0; goal < std::ssize(context.field.goals()); ++goal) {
    if (!context.field.guards(side, goal)) ways.push_back(&context.balance.sides[side].ways[ways.size()]);
  }
  if (!std::ranges::all_of(ways, [](const SideWay* way) { return way->length.has_value(); })) return {};
  std::ranges::stable_sort(ways, {}, [](const SideWay* way) { return *way->length; });
  return ways;
}

// Looks for a side that gets to no goal while another does.
void compare_access(BalanceContext& context) {
  const std::vector<Side>& sides = context.balance.sides;
  const auto is_goal = [](const SideWay& way) { return way.kind == "goal"; };
  const auto is_found = [&](const SideWay& way) { return is_goal(way) && way.length.has_value(); };
  const auto shut_out = std::ranges::find_if(sides, [&](const Side& side) {
    return std::ranges::any_of(side.ways, is_goal) && std::ranges::none_of(side.ways, is_found);
  });
  for (int side = 0; shut_out != sides.end() && side < std::ssize(sides) && context.advantages.empty(); ++side) {
    const auto way = std::ranges::find_if(sides[side].ways, is_found);
    if (way == sides[side].ways.end()) continue;
    context.advantages[side].push_back(
        {"ways",
         fmt::format("it gets to {} in {:.1f} m, and no way to a goal was found for {}", way->target,
                     way->length.value_or(0), shut_out->name),
         fmt::format("Give {} a way; the reach check, started at its spawn {}, says what stops it", shut_out->name,
                     context.at(shut_out->spawns.front())),
         shut_out->spawns.front()});
  }
}

// Each side's nearest goal is compared with the others' nearest, then the second nearest, and so on: a goal at one
// side's door is fair if the others have one too.
void compare_ways(BalanceContext& context) {
  std::vector<std::vector<const SideWay*>> ways;
  ways.reserve(context.field.sides());
  for (int side = 0; side < context.field.sides(); ++side) ways.push_back(goal_ways_of(context, side));
  for (std::size_t rank = 0; context.advantages.empty(); ++rank) {
    std::vector<int> sides;
    std::vector<double> lengths;
    for (int side = 0; side < std::ssize(ways); ++side) {
      if (rank >= ways[side].size()) continue;
      sides.push_back(side);
      lengths.push_back(*ways[side][rank]->length);
    }
    if (sides.size() < 2) return;
    if (rank == 0) context.set_metric("way_balance", balance_of(lengths));
    const auto [least, most] = std::minmax_element(lengths.begin(), lengths.end());
    const double allowed = *most * (1 - context.rules().max_advantage);
    if (*least >= allowed || *most - *least < min_lead_m) continue;
    const int near = sides[least - lengths.begin()];
    const int far = sides[most - lengths.begin()];
    const std::string& goal = ways[near][rank]->target;
    const std::string& other = ways[far][rank]->target;
    context.advantages[near].push_back(
        {"ways",
         fmt::format("its way to {} is {:.1f} m and {}'s{} {:.1f} m, so {:.0f}% shorter where {:.0f}% is allowed", goal,
                     *least, context.name_of(far), goal == other ? "" : " to " + other, *most,
                     100 * (1 - *least / *most), 100 * context.rules().max_advantage),
         fmt::format("Move the goal or the spawns until its way is at least {:.1f} m longer", allowed - *least),
         (*std::ranges::find(context.field.goals(), goal, &Marker::name))->position});
  }
}

struct Extremes {
  int worst;
  int best;
};

Extremes compare(const BalanceContext& context, double Side::*measure, const std::string& metric) {
  const std::vector<double> values = mapped(context.balance.sides, measure);
  context.set_metric(metric, balance_of(values));
  const auto [least, most] = std::minmax_element(values.begin(), values.end());
  return {static_cast<int>(least - values.begin()), static_cast<int>(most - values.begin())};
}

// The lead is taken as a share of all items. Two sides that each have next to nothing safe differ by a large ratio.
void compare_items(BalanceContext& context, double total) {
  const std::vector<Side>& sides = context.balance.sides;
  const auto [worst, best] = compare(context, &Side::resource_safety, "resource_balance");
  if (sides[best].resource_safety - sides[worst].resource_safety <= context.rules().max_advantage * total) return;
  const SideWay& safest =
      *std::ranges::max_element(sides[best].ways, {}, [](const SideWay& way) { return way.value * way.safety; });
  context.advantages[best].push_back(
      {"items",
       fmt::format("it has {:.0f}% of the items' value safely, and {} {:.0f}%",
                   100 * sides[best].resource_safety / total, sides[worst].name,
                   100 * sides[worst].resource_safety / total),
       fmt::format("Move {} towards the middle, or give {} its like", safest.target, sides[worst].name),
       std::ranges::find(context.workspace.level().markers, safest.target, &Marker::name)->position});
}

// With many spawns and no teams, each one's own ground is too small a patch to judge by.
void compare_cover(BalanceContext& context) {
  const std::vector<Side>& sides = context.balance.sides;
  const auto [worst, best] = compare(context, &Side::cover_share, "cover_balance");
  const double least = sides[worst].cover_share;
  const double most = sides[best].cover_share;
  if (sides.size() > 2 && !context.field.has_teams()) return;
  if (least >= min_cover_ratio * most || most - least < min_cover_gap) return;
  context.advantages[best].push_back(
      {"cover",
       fmt::format("{:.0f}% of its ground has cover from the enemy within {} m, and {:.0f}% of {}'s", 100 * most,
                   cover_at_hand_m, 100 * least, sides[worst].name),
       fmt::format("Add cover between the middle and {}'s spawn at {}", sides[worst].name,
                   context.at(sides[worst].spawns.front())),
       sides[best].spawns.front()});
}

}  // namespace

void compare_sides(BalanceContext& context) {
  for (const SpawnGroup& group : context.field.groups()) {
    Side& side = context.balance.sides.emplace_back(Side{group.name});
    for (const Marker* spawn : group.spawns) side.spawns.push_back(spawn->position);
  }
  add_goals(context);
  const double items = add_items(context);
  add_ground(context);
  compare_ways(context);
  if (context.field.has_teams()) compare_access(context);
  if (items > 0) compare_items(context, items);
  compare_cover(context);
  compare(context, &Side::safe_area, "safe_area_balance");
}

}  // namespace levelproof
