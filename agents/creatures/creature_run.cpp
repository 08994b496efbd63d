#include "agents/creatures/creature_run.h"
#include "sim/collision/shadows.h"

namespace levelproof {
namespace {

constexpr double line_pitch_m = 0.04;
constexpr double first_look_m = 1.5;
constexpr double min_patience_s = 4;

struct PursuitStyle {
  double look_ahead;  // in radii
  double pace;
  double leeway = 0;  // in radii by which it may swing out; crossing a gap needs all of its speed
};

constexpr std::array pursuit_styles{PursuitStyle{2, 1},      PursuitStyle{1, 0.5}, PursuitStyle{3.5, 1},
                                    PursuitStyle{0.4, 0.25}, PursuitStyle{1, 1},   PursuitStyle{5, 1, 0.1}};

// The ticks that it may spend without progress, as when it turns around.
int patience_of(const Body& body) {
  return static_cast<int>((min_patience_s + 360 / body.turn_rate + 2 * length_of(body) / body.speed) *
                          ticks_per_second);
}

bool has_touched(const Creature& creature, const Environment& environment, const Target& target) {
  return std::ranges::any_of(target.points, [&](const Vec3& point) { return touches(creature, environment, point); });
}

// The nearest node of that part of the nav grid that has the target in sight.
int node_by(const SquadContext& context, int part, const Target& target) {
  const NavGrid& nav_grid = context.nav_grid;
  const Body& body = context.environment.body;
  const Vec3 point = target.points.front();
  std::pair<double, int> best{infinity, -1};
  for (const int node : nav_grid.nodes_around(point, outer_radius_of(body) + body.reach + nav_grid.pitch())) {
    const Heights heights =
        body.moves == Locomotion::Fly ? nav_grid[node].free : Heights{nav_grid[node].feet.y, nav_grid[node].feet.y};
    const double half = height_of(body) / 2;
    const Vec3 middle =
        horizontal(nav_grid[node].feet) + up(std::clamp(point.y - half, heights.low, heights.high) + half);
    const bool is_in_range = std::abs(middle.y - point.y) <= half + body.reach;
    if (nav_grid[node].part == part && is_in_range &&
        sees_marker(context.environment.world, context.environment.doors, middle, point))
      best = std::min(best, {distance(middle, point), node});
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

// Pure pursuit: it aims a short distance along the line. Its positions are appended to `run`.
bool pursue(Creature& creature, const Environment& environment, const std::vector<Vec3>& points,
            const PursuitStyle& style, const Target& target, CreatureRun& run) {
  const Body& body = environment.body;
  const auto apart = [&](std::size_t at) {
    return body.moves == Locomotion::Fly ? distance(points[at], creature.feet())
                                         : horizontal_distance(points[at], creature.feet());
  };
  const double look_ahead = std::max(style.look_ahead * body.radius, 1.5 * style.pace * body.speed * tick_s);
  std::size_t at = 0;
  for (int idle = 0; idle < patience_of(body) && creature.is_alive(); ++idle) {
    if (has_touched(creature, environment, target)) return true;
    for (; at + 1 < points.size() && (apart(at) < look_ahead || apart(at + 1) < apart(at)); ++at) idle = 0;
    SteeringCommand command{
        .aim = points[at], .pace = style.pace, .clearance = style.leeway * body.radius, .may_drop = true};
    command.line.leeway = horizontal_distance(points[at], creature.feet());
    creature.step(command);
    run.push_back(creature.feet());
  }
  return false;
}

Vec3 feet_at(const Target& target, const Body& body, const Vec3& from) {
  return target.aim_from(from) - up(height_of(body) / 2);
}

}  // namespace

std::optional<CreatureRun> run_by_nav_grid(const SquadContext& context, const Vec3& spawn, const Target& target) {
  const Body& body = context.environment.body;
  std::unique_ptr<Creature> creature = spawn_creature(context.environment, spawn, 0);
  const int start = creature ? context.nav_grid.track(-1, creature->feet()) : -1;
  const int goal = start < 0 ? -1 : node_by(context, context.nav_grid[start].part, target);
  if (goal < 0) return std::nullopt;

  Pathfinder pathfinder(context.nav_grid, context.rooms);
  pathfinder.head_for(goal);
  PathProgress progress{.node = start};
  SteeringCommand command = pathfinder.command_for(progress, creature->feet(), 1, std::array{start});
  creature = spawn_creature(context.environment, spawn, bearing_of(command.aim.value_or(spawn) - spawn));
  if (!creature) return std::nullopt;
  CreatureRun run{creature->feet()};
  std::vector<bool> is_visited(context.nav_grid.nodes().size());
  for (int idle = 0; idle < patience_of(body) && creature->is_alive() && progress.node >= 0; ++idle) {
    if (has_touched(*creature, context.environment, target)) return run;
    if (command.is_last_leg && horizontal_distance(creature->feet(), context.nav_grid[goal].feet) < first_look_m) {
      const Vec3 end = feet_at(target, body, creature->feet());
      const std::vector<Vec3> rest{creature->feet(), horizontal(context.nav_grid[goal].feet) + up(end.y), end};
      return pursue(*creature, context.environment, evenly_spaced(rest), pursuit_styles.front(), target, run)
                 ? std::optional(run)
                 : std::nullopt;
    }
    if (!is_visited[progress.node]) idle = 0;
    is_visited[progress.node] = true;
    creature->step(command);
    run.push_back(creature->feet());
    if (run.size() % Pathfinder::ticks_per_command == 0)
      command = pathfinder.command_for(progress, creature->feet(), 1, std::array{progress.node});
  }
  return std::nullopt;
}

std::optional<CreatureRun> run_along(const Environment& environment, const Vec3& spawn, std::vector<Vec3> line,
                                     const Target& target) {
  line.push_back(feet_at(target, environment.body, line.back()));
  const std::vector<Vec3> points = evenly_spaced(line);
  const Vec3 first_aim = points[std::min(points.size() - 1, static_cast<std::size_t>(first_look_m / line_pitch_m))];
  for (const PursuitStyle& style : pursuit_styles) {
    const std::unique_ptr<Creature> creature = spawn_creature(environment, spawn, bearing_of(first_aim - spawn));
    if (!creature) break;
    CreatureRun run{creature->feet()};
    if (pursue(*creature, environment, points, style, target, run)) return run;
  }
  return std::nullopt;
}

}  // namespace levelproof
