// Checks that each creature fits at its spawns and can reach its goals.
#include <fmt/core.h>

#include "agents/creatures/creature_run.h"
#include "core/parallel.h"
#include "metrics/findings/lack_of_room.h"
#include "metrics/findings/trail.h"
#include "scenarios/creatures/stages.h"
#include "scenarios/shared/cause_search.h"

namespace levelproof {
namespace {

struct CreatureRoute {
  Answer answer = Answer::Undecided;
  Trail trail{};
};

Level stretched_level(const Level& level, double stretch) {
  Level copy{.meshes = level.meshes, .volumes = level.volumes};
  const auto stretch_shape = [&](Shape& shape) {
    for (Vec3& vertex : shape.vertices) vertex = stretched(vertex, stretch);
  };
  for (Mesh& mesh : copy.meshes) stretch_shape(mesh.shape);
  for (Volume& volume : copy.volumes) stretch_shape(volume.shape);
  return copy;
}

CreatureRoute route_of(const std::optional<CreatureRun>& run, const WorldState& doors) {
  return run ? CreatureRoute{Answer::Proven, trail_through(*run, doors)} : CreatureRoute{};
}

// Decides whether a creature gets from a spawn to a target: first by its nav grid, which is quick, and where that fails
// by a reach solver for its proxy body, which can also rule the route out.
class CreatureReach {
 public:
  CreatureReach(Workspace& workspace, const Population& population, const Species& species)
      : workspace_(workspace),
        species_(species),
        context_(population.squad_context_of(species)),
        environment_(species.environment),
        proxy_(proxy_body_for(environment_.body)) {}

  // Thread-safe. Its answer is Proven or Undecided.
  [[nodiscard]] CreatureRoute try_nav_grid(const CreatureStart& start, const Marker& target) const {
    return route_of(run_by_nav_grid(context_, start.position, Target::of(target)), environment_.doors);
  }

  [[nodiscard]] CreatureRoute solve(const CreatureStart& start, const Marker& target) {
    const std::optional<Nodes> nodes = nodes_of(start, target);
    if (!nodes) return {};
    const Answer answer = ground_solver().ask({{nodes->start}, {nodes->target}}).any();
    if (answer != Answer::Proven) return {answer};
    const std::optional<Route> route = ground_solver().travel({nodes->start}, nodes->target);
    if (!route) return {};
    CharacterController& controller = ground_solver().model().controller();
    const Route taut = shortened(controller, *route, 1);
    // A walking creature is its own proxy body.
    if (environment_.body.moves == Locomotion::Walk) return {Answer::Proven, trail_of(controller, taut)};
    for (const Route* candidate : {&*route, &taut}) {
      std::vector<Vec3> line;
      for (const BodyState& state : replay(controller, *candidate))
        line.push_back(stretched(state.feet, 1 / proxy_.stretch));
      if (CreatureRoute own = route_along(start, line, target); own.answer == Answer::Proven) return own;
    }
    return {};
  }

  // For a target that the solver has ruled out.
  [[nodiscard]] Cause cause_of_failing(const CreatureStart& start, const Marker& target) {
    const Nodes nodes = nodes_of(start, target).value();
    const ProgressState progress = workspace_.locks().all_done();
    return find_causes(workspace_, {ground_solver(),
                                    {nodes.start},
                                    {nodes.target},
                                    window(),
                                    progress,
                                    false,
                                    species_.name,
                                    proxy_.stretch})
        .front()
        .cause;
  }

 private:
  struct Nodes {
    int start;
    int target;
  };

  [[nodiscard]] CreatureRoute route_along(const CreatureStart& start, const std::vector<Vec3>& line,
                                          const Marker& target) const {
    return route_of(run_along(environment_, start.position, line, Target::of(target)), environment_.doors);
  }

  [[nodiscard]] Box window() const {
    const Box box = workspace_.bounds();
    return {stretched(box.min, proxy_.stretch), stretched(box.max, proxy_.stretch)};
  }

  [[nodiscard]] ReachSolver& ground_solver() {
    if (ground_solver_) return *ground_solver_;
    const World& world = proxy_.stretch == 1
                             ? environment_.world
                             : stretched_world_.emplace(stretched_level(workspace_.level(), proxy_.stretch));
    return ground_solver_.emplace(world, environment_.doors, proxy_.body, window(), workspace_.threads());
  }

  [[nodiscard]] std::optional<Nodes> nodes_of(const CreatureStart& start, const Marker& target) {
    ReachModel& poses = ground_solver().model();
    const std::optional<BodyState> state = environment_.body.moves == Locomotion::Fly
                                               ? standing_at(start.feet, start.feet.y)
                                               : poses.controller().settle(stretched(start.feet, proxy_.stretch));
    if (!state || !state->is_standing()) return std::nullopt;
    if (!target_nodes_.contains(&target)) {
      Target wanted = Target::of(target);
      for (Vec3& point : wanted.points) point = stretched(point, proxy_.stretch);
      if (environment_.body.moves == Locomotion::Crawl)
        wanted.drum = {outer_radius_of(environment_.body), proxy_.stretch};
      target_nodes_[&target] = poses.add_target(std::move(wanted));
    }
    return Nodes{poses.add_pose(*state), target_nodes_.at(&target)};
  }

  Workspace& workspace_;
  const Species& species_;
  SquadContext context_;
  const Environment& environment_;
  ProxyBody proxy_;
  std::optional<World> stretched_world_;
  std::optional<ReachSolver> ground_solver_;
  std::map<const Marker*, int> target_nodes_;
};

TargetResult& result_of(const Marker& marker, CheckResult& output) {
  const TargetResult own{marker.name, std::string(name_of(marker.kind)), marker.body, marker.position};
  const auto found =
      std::ranges::find_if(output.targets, [&](const TargetResult& other) { return is_same_target(other, own); });
  return found != output.targets.end() ? *found : output.targets.emplace_back(own);
}

bool is_secret(const Level& level, const Marker& marker) {
  return std::ranges::any_of(level.volumes, [&](const Volume& volume) {
    return volume.kind == VolumeKind::Secret &&
           ConvexRegion(volume.shape).contains(marker.position, height_tolerance_m);
  });
}

void report_blocked_spawns(const Level& level, const Species& species, CheckResult& output) {
  const Environment& environment = species.environment;
  for (const Marker* spawn : species.blocked_spawns) {
    const Cause cause = cause_of_blocked_spawn(environment.world, environment.doors, environment.body, spawn->position,
                                               level, species.name);
    result_of(*spawn, output).reachable = false;
    output.findings.push_back({"spawn-blocked", species.is_assumed ? Severity::Warning : Severity::Error, spawn->name,
                               species.name, spawn->position,
                               fmt::format("{} cannot be used: {}", spawn->name, cause.description), cause});
  }
}

// A level may keep creatures of one kind apart, each with a goal of its own, so the other spawns are tried too.
void judge_goal(CreatureReach& reach, const Species& species, const Marker& goal, Answer answer, CheckResult& output) {
  for (auto start = species.starts.begin() + 1; start != species.starts.end(); ++start) {
    Answer its = reach.try_nav_grid(*start, goal).answer;
    if (its != Answer::Proven) its = reach.solve(*start, goal).answer;
    if (its == Answer::Undecided) answer = its;
    if (its != Answer::Proven) continue;
    output.notes.push_back({NoteKind::Remark, fmt::format("{} is reached from {}, but not from {}", goal.name,
                                                          start->name, species.starts.front().name)});
    return;
  }
  if (answer == Answer::Undecided) {
    const std::string text =
        fmt::format("{} found no route to {}, but one could not be ruled out", species.name, goal.name);
    output.doubts.push_back({"unreachable", goal.name, goal.position, text, DoubtKind::Unproven});
    return;
  }
  const Cause cause = reach.cause_of_failing(species.starts.front(), goal);
  output.findings.push_back({"unreachable", species.is_guess() ? Severity::Warning : Severity::Error, goal.name,
                             species.name, goal.position,
                             fmt::format("{} cannot be reached: {}", goal.name, cause.description), cause});
}

}  // namespace

void check_creature_targets(Workspace& workspace, const Population& population, const Species& species,
                            CheckResult& output) {
  const Level& level = workspace.level();
  std::vector<const Marker*> targets;
  for (const Marker& marker : level.markers) {
    if (marker.body != species.name || (marker.kind != MarkerKind::Spawn && marker.kind != MarkerKind::Goal)) continue;
    result_of(marker, output);
    if (std::ranges::find(species.blocked_spawns, &marker) == species.blocked_spawns.end()) targets.push_back(&marker);
  }
  report_blocked_spawns(level, species, output);
  if (species.starts.empty()) {
    for (const Marker* goal : species.goals) {
      output.doubts.push_back(
          {"unreachable", goal->name, goal->position,
           fmt::format("{} has nowhere to start, so no route to {} was sought", species.name, goal->name),
           DoubtKind::Blocked});
    }
    return;
  }

  CreatureReach reach(workspace, population, species);
  const CreatureStart& first = species.starts.front();
  std::vector<CreatureRoute> routes(targets.size());
  parallel_for(static_cast<int>(targets.size()), workspace.threads(), [&](int i) {
    const bool is_first = targets[i]->kind == MarkerKind::Spawn && targets[i]->position == first.position;
    routes[i] = is_first ? CreatureRoute{Answer::Proven} : reach.try_nav_grid(first, *targets[i]);
  });
  for (std::size_t i = 0; i < targets.size(); ++i) {
    const Marker& target = *targets[i];
    if (routes[i].answer != Answer::Proven) routes[i] = reach.solve(first, target);
    TargetResult& result = result_of(target, output);
    if (routes[i].answer != Answer::Undecided) result.reachable = routes[i].answer == Answer::Proven;
    result.trail = std::move(routes[i].trail);
    if (target.kind == MarkerKind::Goal && routes[i].answer != Answer::Proven && !is_secret(level, target))
      judge_goal(reach, species, target, routes[i].answer, output);
  }
}

}  // namespace levelproof
