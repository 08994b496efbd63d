#include "scenarios/shared/nearest_approach.h"

#include <fmt/core.h>

#include "agents/character/proxy_body.h"
#include "level/positions.h"
#include "metrics/findings/objects.h"

namespace levelproof {
namespace {

// What lies on the straight way from the nearest ground to the goal.
struct Barrier {
  enum class Sort : std::uint8_t { Solid, Hazard, OneWay };

  Sort sort;
  Vec3 point;
};

// Where a line that leads down first passes through the top of a one-way platform.
std::optional<Vec3> one_way_top_on(const World& world, const Vec3& from, const Vec3& to) {
  std::vector<const Triangle*> tops;
  if (to.y < from.y) world.gather_one_way(segment_bounds(from, to), tops);
  std::optional<Vec3> first;
  for (const Triangle* top : tops) {
    const double before = dot(top->normal, from - top->corners[0]);
    const double after = dot(top->normal, to - top->corners[0]);
    if (before * after >= 0) continue;
    const Vec3 point = lerp(from, to, before / (before - after));
    if (distance(nearest_point(*top, point), point) < height_tolerance_m && (!first || point.y > first->y))
      first = point;
  }
  return first;
}

// The line is that of the body's middle, which passes over a low hazard that its feet would touch.
std::optional<Barrier> barrier_between(const World& world, const WorldState& doors, const Body& body, const Vec3& from,
                                       const Vec3& to) {
  const Vec3 feet = from - up(min_height(body) / 2);
  CharacterController walker(world, doors, body);
  if (const auto hit = walker.first_hit(feet, horizontal(to - from));
      hit && hit->triangle->kills && std::abs(to.y - from.y) < body.height)
    return Barrier{Barrier::Sort::Hazard, hit->contact.point};
  CharacterController probe(world, doors, {.height = 0.02, .radius = 0.01});
  const std::optional<SweepHit> hit = probe.first_hit(from, to - from);
  if (const std::optional<Vec3> top = one_way_top_on(world, from, hit ? hit->contact.point : to))
    return Barrier{Barrier::Sort::OneWay, *top};
  if (!hit) return std::nullopt;
  return Barrier{hit->triangle->kills ? Barrier::Sort::Hazard : Barrier::Sort::Solid, hit->contact.point};
}

std::vector<std::string> objects_of(const Barrier& barrier, const Level& level, const Vec3& point) {
  const std::string hazard = barrier.sort == Barrier::Sort::Hazard ? hazard_at(level, point) : "";
  return hazard.empty() ? objects_at(level, std::array{point}) : std::vector{hazard};
}

}  // namespace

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
  const std::optional<Barrier> barrier =
      barrier_between(model.world(), doors, body, feet + eyes, wanted.feet + (wanted.target >= 0 ? Vec3{} : eyes));
  if (barrier) cause.objects = objects_of(*barrier, level, in_level(barrier->point));
  const int beyond = wanted.target >= 0 ? -1 : goal_node;
  if (beyond >= 0) cause.beyond = in_level(middle_of_ground(graph, beyond));
  if (is_open && rise > std::max(run, ledge)) {
    std::tie(cause.kind, cause.measured, cause.needed) = std::tuple(CauseKind::TooHigh, rise, ledge);
    cause.description =
        fmt::format("{} is {:.2f} m above the nearest ground that {} gets to, at {}", it, rise, name, at);
  } else if (is_open && run > gap) {
    std::tie(cause.kind, cause.measured, cause.needed) = std::tuple(CauseKind::TooFar, run, gap);
    cause.description = fmt::format("{} is {:.2f} m from the nearest ground that {} gets to, at {}", it, run, name, at);
  } else if (barrier && barrier->sort != Barrier::Sort::Solid && !cause.objects.empty()) {
    cause.description =
        fmt::format("the way at {} is barred by {}, {}; the nearest that {} gets to {} is {}, {:.2f} m away",
                    format_position(level.frame, in_level(barrier->point)), cause.objects.front(),
                    barrier->sort == Barrier::Sort::Hazard ? "which kills" : "a one-way platform that lets nobody down",
                    name, it, at, distance(goal, nearest));
    return {cause, beyond, false};
  } else {
    cause.description =
        fmt::format("no opening near the body's size leads {}; the nearest that {} gets is {}, {:.2f} m away",
                    wanted.target >= 0 ? "there" : "to " + it, name, at, distance(goal, nearest));
  }
  if (!cause.objects.empty()) cause.description += fmt::format(", with {} in between", cause.objects.front());
  return {cause, beyond, false};
}

}  // namespace levelproof
