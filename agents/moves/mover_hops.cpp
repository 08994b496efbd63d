#include "agents/moves/mover_hops.h"

#include <numeric>

#include "agents/moves/leap.h"
#include "level/jump.h"

namespace levelproof {
namespace {

constexpr int phases_per_round = 48;
constexpr std::size_t max_spots = 16;
constexpr std::size_t hops_kept = 5;
constexpr int max_rounds_between = 8;
// A hop of up to this length is a walk.
constexpr double walk_in_radii = 5;
constexpr double shore_pitch_share = 0.5;
constexpr double rise_effort = 2;
constexpr double drop_effort = 0.3;

double effort_of(const Vec3& from, const Vec3& to) {
  return horizontal_distance(from, to) + std::max(rise_effort * (to.y - from.y), drop_effort * (from.y - to.y));
}

// Hops at nearly the same moment would fail alike.
void keep_likeliest(std::vector<MoverHop>& hops, int spacing) {
  std::ranges::sort(hops);
  std::vector<MoverHop> kept;
  for (const MoverHop& hop : hops) {
    const auto is_alike = [&](const MoverHop& other) { return std::abs(other.tick - hop.tick) < spacing; };
    if (kept.size() < hops_kept && std::ranges::none_of(kept, is_alike)) kept.push_back(hop);
  }
  hops = std::move(kept);
}

// The nodes from `first` on that are within range, of the components that have none before it. Of those that lie close
// together, as seen from the mover, only the nearest is kept.
std::vector<int> shore_of(const ReachModel& model, const MovingSolid& mover, const Vec3& range, int first) {
  const MoveGraph& graph = model.graph();
  std::vector<bool> is_planned(graph.nodes().size());
  for (int node = 0; node < first; ++node) is_planned[graph.component_of(node)] = true;
  const Box window = mover.swept_bounds().grown(range);
  std::map<std::array<long, 5>, std::pair<double, int>> nearest;
  for (int node = first; node < std::ssize(graph.nodes()); ++node) {
    const Vec3& feet = graph.nodes()[node].feet;
    if (graph.nodes()[node].target >= 0 || !window.contains(feet) || is_planned[graph.component_of(node)]) continue;
    const double gap = std::sqrt(mover.swept_bounds().gap_squared({feet, feet}));
    const int scale = std::ilogb(std::max(1.0, shore_pitch_share * gap / model.body().radius));
    const Vec3 place = feet / std::ldexp(model.body().radius, scale);
    const std::array<long, 5> key{graph.component_of(node), scale, std::lround(place.x), std::lround(place.y),
                                  std::lround(place.z)};
    const auto entry = nearest.try_emplace(key, gap, node).first;
    entry->second = std::min(entry->second, {gap, node});
  }
  std::vector<int> nodes;
  nodes.reserve(nearest.size());
  for (const auto& entry : nearest) nodes.push_back(entry.second.second);
  return nodes;
}

// Those that a leap from a mover may touch.
void add_targets(const ReachModel& model, int first_node, std::vector<int>& nodes) {
  for (int index = 0; index < model.target_count(); ++index) {
    const Target& target = model.target(index);
    if (model.node_of_target(index) >= first_node && !target.is_void() && target.mover < 0 && target.range == 0)
      nodes.push_back(model.node_of_target(index));
  }
}

// A long hop is not worth a try if a wall is in its way.
bool is_open_hop(const ReachModel& model, const Vec3& from, const Vec3& to) {
  const Body& body = model.body();
  const auto sees_from = [&](double height) {
    return model.world().in_sight(from + up(height), to + up(min_height(body)), model.controller().world_state());
  };
  return distance(from, to) < walk_in_radii * body.radius + body.jump_height || sees_from(min_height(body)) ||
         sees_from(min_height(body) + highest_rise(body));
}

}  // namespace

Envelope envelope_from(const Body& body, const MovingSolid& mover) {
  return envelope_of(body, {TakeOff::From::Mover, mover.lent_velocity()});
}

// The spots are spread out: each is the one furthest from those before it. They keep off the rim.
std::vector<Vec3> deck_of(const MovingSolid& mover, const Body& body) {
  const Footing footing(body);
  std::vector<Triangle> tops;
  std::ranges::copy_if(mover.triangles(), std::back_inserter(tops),
                       [&](const Triangle& t) { return footing.is_walkable(t); });
  const auto next_above = [&](const Vec3& point) {
    double lowest = infinity;
    for (const Triangle& top : tops) {
      if (double height = 0; height_at(top, point.x, point.z, height) && height > point.y)
        lowest = std::min(lowest, height);
    }
    return lowest;
  };
  double area = 0;
  for (const Triangle& top : tops) area += area_of(top);
  const double pitch = std::max(body.radius, std::sqrt(area / (20 * max_spots)));
  const bool has_up_side = std::ranges::any_of(tops, [](const Triangle& top) { return top.normal.y > 0; });
  std::array<std::vector<Vec3>, 2> samples;  // well inside, and by the rim
  for (const Triangle& top : tops) {
    if (has_up_side && top.normal.y < 0) continue;
    for (const Vec3& point : samples_of(top, pitch)) {
      if (next_above(point + up(height_tolerance_m)) < point.y + min_height(body)) continue;
      const auto has_ground = [&](const Vec3& aside) {
        return next_above(point + aside - up(body.radius)) < point.y + body.radius;
      };
      const double r = body.radius / 2;
      const bool is_inside =
          has_ground({r, 0, 0}) && has_ground({-r, 0, 0}) && has_ground({0, 0, r}) && has_ground({0, 0, -r});
      samples[is_inside ? 0 : 1].push_back(point);
    }
  }
  const std::vector<Vec3>& choices = samples[samples[0].empty() ? 1 : 0];
  std::vector<Vec3> deck;
  Box bounds;
  for (const Vec3& point : choices) bounds.add(point);
  std::vector<double> apart(choices.size(), infinity);
  std::size_t next = 0;
  for (std::size_t i = 0; i < choices.size(); ++i) {
    if (distance(choices[i], bounds.centre()) < distance(choices[next], bounds.centre())) next = i;
  }
  while (!choices.empty() && deck.size() < max_spots && apart[next] > 2 * body.radius) {
    deck.push_back(choices[next]);
    for (std::size_t i = 0; i < choices.size(); ++i) apart[i] = std::min(apart[i], distance(choices[i], deck.back()));
    next = std::ranges::max_element(apart) - apart.begin();
  }
  return deck;
}

Vec3 feet_for(const ReachModel& model, int node) {
  const int target = model.graph().nodes()[node].target;
  return target < 0 ? model.aim_for(node) : model.target(target).bounds().centre() - up(model.body().height / 3);
}

int ticks_to_hop(const Body& body, const Vec3& from, const Vec3& to) {
  const double run = horizontal_distance(from, to);
  const bool is_a_walk = run < walk_in_radii * body.radius && std::abs(to.y - from.y) <= body.step;
  const double in_air =
      std::sqrt(2 * body.jump_height / body.gravity) + fall_time(body, std::max(0.0, body.jump_height + from.y - to.y));
  return static_cast<int>(std::max(run / top_run_speed(body), is_a_walk ? 0 : in_air) * ticks_per_second);
}

std::vector<std::vector<MoverHop>> hops_of(const ReachModel& model, const MovingSolid& mover,
                                           std::span<const Vec3> deck, HopWay way, int first_node) {
  const Body& body = model.body();
  const Envelope envelope = way == HopWay::On ? envelope_of(body) : envelope_from(body, mover);
  const double depth = std::min(survivable_drop(body), model.world().bounds().size().y);
  const double range = envelope.lead + envelope.range_for(depth + envelope.rise);
  std::vector<int> nodes =
      shore_of(model, mover, {range, depth + envelope.height_at(0) + envelope.ledge_reach, range}, first_node);
  const std::size_t poses = nodes.size();
  if (way == HopWay::Off) add_targets(model, first_node, nodes);
  std::vector<Vec3> feet;
  std::vector<int> groups;  // by node of `nodes`
  std::map<int, int> group_of;
  for (const int node : nodes) {
    feet.push_back(feet_for(model, node));
    groups.push_back(group_of.try_emplace(model.graph().component_of(node), group_of.size()).first->second);
  }

  std::vector<std::vector<MoverHop>> hops(group_of.size());
  const int phases = std::min(phases_per_round, mover.period());
  for (int phase = 0; phase < phases; ++phase) {
    const auto tick = static_cast<int>(std::int64_t{mover.period()} * phase / phases);
    const RigidMotion pose = mover.pose_at(tick);
    std::vector<Vec3> spots;
    Box bounds;
    for (const Vec3& spot : deck) bounds.add(spots.emplace_back(pose.apply(spot)));
    std::vector<MoverHop> best(hops.size(), {infinity, tick, -1, -1});
    for (std::size_t i = 0; i < nodes.size(); ++i) {
      MoverHop& hop = best[groups[i]];
      if (bounds.grown(up(infinity)).gap_squared({feet[i], feet[i]}) >= square(std::min(hop.effort, range))) continue;
      for (int spot = 0; spot < std::ssize(spots); ++spot) {
        const auto [from, to] = way == HopWay::On ? std::pair(feet[i], spots[spot]) : std::pair(spots[spot], feet[i]);
        if (effort_of(from, to) < hop.effort && from.y - to.y <= depth &&
            is_in_range(body, envelope, from, to, i >= poses))
          hop = {effort_of(from, to), tick, spot, nodes[i]};
      }
    }
    for (std::size_t group = 0; group < hops.size(); ++group) {
      const MoverHop& hop = best[group];
      if (hop.spot >= 0 && is_open_hop(model, spots[hop.spot], feet_for(model, hop.other))) hops[group].push_back(hop);
    }
  }
  for (std::vector<MoverHop>& some : hops) keep_likeliest(some, 2 * mover.period() / phases);
  std::erase_if(hops, [](const std::vector<MoverHop>& some) { return some.empty(); });
  std::ranges::sort(hops);
  return hops;
}

std::vector<MoverHop> hops_between(const Body& body, const MovingSolid& from, std::span<const Vec3> from_deck,
                                   const MovingSolid& to, std::span<const Vec3> to_deck) {
  const Envelope envelope = envelope_from(body, from);
  const std::int64_t round = std::min(std::lcm<std::int64_t>(from.period(), to.period()),
                                      std::int64_t{max_rounds_between} * std::max(from.period(), to.period()));
  const int stride = std::max(1, std::min(from.period(), to.period()) / phases_per_round);
  const int flight = ticks_to_hop(body, {}, {body.speed / 2, 0, 0});
  std::vector<MoverHop> hops;
  for (int tick = 0; tick < round; tick += stride) {
    const std::array poses{from.pose_at(tick), to.pose_at(tick + flight)};
    MoverHop best{infinity, tick, -1, -1};
    for (int spot = 0; spot < std::ssize(from_deck); ++spot) {
      const Vec3 start = poses[0].apply(from_deck[spot]);
      const Vec3 carried = start + horizontal(from.step_of(start, tick)) * (from.lends_velocity() ? flight / 2.0 : 0);
      for (int other = 0; other < std::ssize(to_deck); ++other) {
        const Vec3 end = poses[1].apply(to_deck[other]);
        if (effort_of(carried, end) < best.effort && is_in_range(body, envelope, start, end, false))
          best = {effort_of(carried, end), tick, spot, other};
      }
    }
    if (best.spot >= 0) hops.push_back(best);
  }
  keep_likeliest(hops, 2 * stride);
  return hops;
}

}  // namespace levelproof
