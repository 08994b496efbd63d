#include "agents/creatures/creature_run.h"

namespace levelproof {
namespace {

constexpr double line_pitch_m = 0.04;
constexpr double first_look_m = 1.5;
constexpr double least_patience_s = 4;

struct Manner {
  double look_ahead;  // in radii
  double pace;
  double leeway = 0;  // in radii by which it may swing out; a leap needs all of its speed
};

constexpr std::array manners{Manner{2, 1},      Manner{1, 0.5}, Manner{3.5, 1},
                             Manner{0.4, 0.25}, Manner{1, 1},   Manner{5, 1, 0.1}};

// How long it may take to get no further, as when it turns round.
int patience_of(const Body& body) {
  return static_cast<int>((least_patience_s + 360 / body.turn_rate + 2 * length_of(body) / body.speed) *
                          ticks_per_second);
}

bool has_touched(const Creature& creature, const Habitat& habitat, const Target& target) {
  return std::ranges::any_of(target.points, [&](const Vec3& point) { return touches(creature, habitat, point); });
}

// The nearest spot of that part of the chart that has the target in sight.
int spot_by(const Kind& kind, int part, const Target& target) {
  const Chart& chart = kind.chart;
  const Body& body = kind.habitat.body;
  const Vec3 point = target.points.front();
  std::pair<double, int> best{infinity, -1};
  for (const int spot : chart.spots_round(point, outer_radius_of(body) + body.reach + chart.pitch())) {
    const Heights heights =
        body.moves == Locomotion::Fly ? chart[spot].free : Heights{chart[spot].feet.y, chart[spot].feet.y};
    const double half = height_of(body) / 2;
    const Vec3 middle = horizontal(chart[spot].feet) + up(std::clamp(point.y - half, heights.low, heights.high) + half);
    const bool is_in_range = std::abs(middle.y - point.y) <= half + body.reach;
    if (chart[spot].part == part && is_in_range && sees_marker(kind.habitat.world, kind.habitat.doors, middle, point))
      best = std::min(best, {distance(middle, point), spot});
  }
  return best.second;
}

std::vector<Vec3> evenly_spaced(const std::vector<Vec3>& line) {
  std::vector<Vec3> points{line.front()};
  for (const Vec3& corner : line) {
    const Vec3 from = points.back();
    const int count = static_cast<int>(distance(from, corner) / line_pitch_m);
    for (int i = 1; i <= count; ++i) points.push_back(lerp(from, corner, 1.0 * i / count));
  }
  points.push_back(line.back());
  return points;
}

// Pure pursuit: it aims a little way along the line. The journey is added to.
bool pursue(Creature& creature, const Habitat& habitat, const std::vector<Vec3>& points, const Manner& manner,
            const Target& target, Journey& journey) {
  const Body& body = habitat.body;
  const auto apart = [&](std::size_t at) {
    return body.moves == Locomotion::Fly ? distance(points[at], creature.feet())
                                         : horizontal_distance(points[at], creature.feet());
  };
  const double look_ahead = std::max(manner.look_ahead * body.radius, 1.5 * manner.pace * body.speed * tick_s);
  std::size_t at = 0;
  for (int idle = 0; idle < patience_of(body) && creature.is_alive(); ++idle) {
    if (has_touched(creature, habitat, target)) return true;
    for (; at + 1 < points.size() && (apart(at) < look_ahead || apart(at + 1) < apart(at)); ++at) idle = 0;
    Orders orders{.aim = points[at], .pace = manner.pace, .clearance = manner.leeway * body.radius, .may_drop = true};
    orders.line.leeway = horizontal_distance(points[at], creature.feet());
    creature.step(orders);
    journey.push_back(creature.feet());
  }
  return false;
}

Vec3 feet_at(const Target& target, const Body& body, const Vec3& from) {
  return target.aim_from(from) - up(height_of(body) / 2);
}

}  // namespace

std::optional<Journey> journey_by_chart(const Kind& kind, const Vec3& spawn, const Target& target) {
  const Body& body = kind.habitat.body;
  std::unique_ptr<Creature> creature = spawn_creature(kind.habitat, spawn, 0);
  const int start = creature ? kind.chart.track(-1, creature->feet()) : -1;
  const int goal = start < 0 ? -1 : spot_by(kind, kind.chart[start].part, target);
  if (goal < 0) return std::nullopt;

  Wayfinder wayfinder(kind.chart, kind.rooms);
  wayfinder.head_for(goal);
  Headway headway{.spot = start};
  Orders orders = wayfinder.orders_for(headway, creature->feet(), 1, std::array{start});
  creature = spawn_creature(kind.habitat, spawn, bearing_of(orders.aim.value_or(spawn) - spawn));
  if (!creature) return std::nullopt;
  Journey journey{creature->feet()};
  std::vector<bool> is_visited(kind.chart.spots().size());
  for (int idle = 0; idle < patience_of(body) && creature->is_alive() && headway.spot >= 0; ++idle) {
    if (has_touched(*creature, kind.habitat, target)) return journey;
    if (orders.is_last_leg && horizontal_distance(creature->feet(), kind.chart[goal].feet) < first_look_m) {
      const Vec3 end = feet_at(target, body, creature->feet());
      const std::vector<Vec3> rest{creature->feet(), horizontal(kind.chart[goal].feet) + up(end.y), end};
      return pursue(*creature, kind.habitat, evenly_spaced(rest), manners.front(), target, journey)
                 ? std::optional(journey)
                 : std::nullopt;
    }
    if (!is_visited[headway.spot]) idle = 0;
    is_visited[headway.spot] = true;
    creature->step(orders);
    journey.push_back(creature->feet());
    if (journey.size() % Wayfinder::ticks_per_order == 0)
      orders = wayfinder.orders_for(headway, creature->feet(), 1, std::array{headway.spot});
  }
  return std::nullopt;
}

std::optional<Journey> journey_along(const Habitat& habitat, const Vec3& spawn, std::vector<Vec3> line,
                                     const Target& target) {
  line.push_back(feet_at(target, habitat.body, line.back()));
  const std::vector<Vec3> points = evenly_spaced(line);
  const Vec3 first_aim = points[std::min(points.size() - 1, static_cast<std::size_t>(first_look_m / line_pitch_m))];
  for (const Manner& manner : manners) {
    const std::unique_ptr<Creature> creature = spawn_creature(habitat, spawn, bearing_of(first_aim - spawn));
    if (!creature) break;
    Journey journey{creature->feet()};
    if (pursue(*creature, habitat, points, manner, target, journey)) return journey;
  }
  return std::nullopt;
}

}  // namespace levelproof
