#include "scenarios/shared/nearest_approach.h"

#include <fmt/core.h>

#include "agents/character/proxy_body.h"
#include "level/positions.h"
#include "metrics/findings/objects.h"

namespace levelproof {

Diagnosis nearest_approach(const Level& level, const Blockage& blockage, const ComponentSet& known, int goal_node,
                           bool is_open) {
  const ReachModel& model = blockage.solver.model();
  const Body& body = model.body();
  const WorldState doors = all_doors_open(level);
  const auto in_level = [&](const Vec3& point) { return stretched(point, 1 / blockage.stretch); };
  const MoveGraph& graph = model.graph();
  Node wanted = graph.nodes()[goal_node];
  const Vec3& feet = graph.nodes()[nearest_pose(graph, known, wanted.feet)].feet;
  if (wanted.target < 0) wanted = graph.nodes()[nearest_pose(graph, {graph, {goal_node}}, feet)];
  const Vec3 goal = in_level(wanted.feet);
  const Vec3 nearest = in_level(feet);
  const std::string& name = blockage.body;
  const std::string at = format_position(level.frame, nearest);
  Cause cause{.kind = CauseKind::Sealed, .position = nearest, .needed = 2 * body.radius, .beyond = goal};
  if (!is_open && wanted.target >= 0 && model.world().inside_solid(wanted.feet, doors)) {
    cause.objects = objects_around(level, goal);
    cause.description =
        fmt::format("it lies inside a solid{}; the nearest that {} gets is {}, {:.2f} m away",
                    cause.objects.empty() ? "" : ", " + cause.objects.front(), name, at, distance(goal, nearest));
    return {cause};
  }
  const double rise = goal.y - nearest.y;
  const double run = horizontal_distance(goal, nearest);
  const double ledge = highest_ledge(body) / blockage.stretch;
  const double gap = widest_gap(body, rise * blockage.stretch);
  const std::string it = wanted.target >= 0 ? "it" : "the ground at " + format_position(level.frame, goal);
  const Vec3 eyes = up(min_height(body) / 2);
  const std::optional<SweepHit> wall =
      CharacterController(model.world(), doors, {.height = 0.02, .radius = 0.01})
          .first_hit(feet + eyes, wanted.feet + (wanted.target >= 0 ? Vec3{} : eyes) - feet - eyes);
  if (wall) cause.objects = objects_at(level, std::array{in_level(wall->contact.point)});
  const int beyond = wanted.target >= 0 ? -1 : goal_node;
  if (beyond >= 0) cause.beyond = in_level(middle_of_ground(graph, beyond));
  if (is_open && rise > std::max(run, ledge)) {
    std::tie(cause.kind, cause.measured, cause.needed) = std::tuple(CauseKind::TooHigh, rise, ledge);
    cause.description =
        fmt::format("{} is {:.2f} m above the nearest ground that {} gets to, at {}", it, rise, name, at);
  } else if (is_open && run > gap) {
    std::tie(cause.kind, cause.measured, cause.needed) = std::tuple(CauseKind::TooFar, run, gap);
    cause.description = fmt::format("{} is {:.2f} m from the nearest ground that {} gets to, at {}", it, run, name, at);
  } else {
    cause.description =
        fmt::format("no opening near the body's size leads {}; the nearest that {} gets is {}, {:.2f} m away",
                    wanted.target >= 0 ? "there" : "to " + it, name, at, distance(goal, nearest));
  }
  if (!cause.objects.empty()) cause.description += fmt::format(", with {} in between", cause.objects.front());
  return {cause, beyond, false};
}

}  // namespace levelproof
