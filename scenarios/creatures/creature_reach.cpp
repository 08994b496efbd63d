#include "scenarios/creatures/creature_reach.h"

#include "agents/reach/path_search.h"
#include "metrics/findings/trail.h"
#include "scenarios/shared/cause_search.h"
#include "scenarios/shared/results.h"

namespace levelproof {
namespace {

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

}  // namespace

CreatureReach::CreatureReach(Workspace& workspace, SquadContext context, std::string body, const Box& window)
    : workspace_(workspace),
      context_(std::move(context)),
      name_(std::move(body)),
      proxy_(proxy_body_for(context_.environment.body)),
      window_{stretched(window.min, proxy_.stretch), stretched(window.max, proxy_.stretch)} {}

CreatureRoute CreatureReach::try_nav_grid(const CreatureStart& start, const Marker& target) const {
  return route_of(run_by_nav_grid(context_, start.position, Target::of(target)), context_.environment.doors);
}

CreatureRoute CreatureReach::solve(const CreatureStart& start, const Marker& target) {
  const Environment& environment = context_.environment;
  const std::optional<int> from = start_node(start.feet);
  if (!from) return {};
  const int to = target_nodes({&target}).front();
  const Answer answer = solver().ask({{*from}, {to}}).any();
  if (answer != Answer::Proven) return {answer};
  const std::optional<Route> route = solver().travel({*from}, to);
  if (!route) return {};
  CharacterController& controller = solver().model().controller();
  // A walking creature is its own proxy body.
  if (environment.body.moves == Locomotion::Walk) return {Answer::Proven, trail_of(controller, *route)};
  const auto creature_run = [&](const std::vector<BodyState>& states) {
    const std::vector<Vec3> line =
        mapped(states, [&](const BodyState& state) { return stretched(state.feet, 1 / proxy_.stretch); });
    return run_along(environment, start.position, line, Target::of(target));
  };
  // A way from node to node keeps further from the corners.
  const FollowedPath wide = follow_path(solver().model(), controller, route->legs.front().start,
                                        find_path(solver().graph(), std::array{*from}, to), Shortcuts::None);
  auto run = wide.route ? creature_run(wide.states) : std::nullopt;
  if (!run) run = creature_run(replay(controller, *route));
  return run ? route_of(run, environment.doors) : CreatureRoute{};
}

Answer CreatureReach::ask(const Vec3& feet, const std::vector<const Marker*>& targets) {
  const std::optional<int> from = start_node(feet);
  return from ? solver().ask({{*from}, target_nodes(targets), Question::Extent::AnyWanted}).any() : Answer::Undecided;
}

std::vector<Cause> CreatureReach::causes_of_failing(const Vec3& feet, const std::vector<const Marker*>& targets) {
  const ProgressState progress = workspace_.locks().all_done();
  return mapped(find_causes(workspace_, {solver(),
                                         {start_node(feet).value()},
                                         target_nodes(targets),
                                         window_,
                                         progress,
                                         false,
                                         name_,
                                         proxy_.stretch}),
                &Diagnosis::cause);
}

ReachSolver& CreatureReach::solver() {
  if (solver_) return *solver_;
  const World& world = proxy_.stretch == 1
                           ? context_.environment.world
                           : stretched_world_.emplace(stretched_level(workspace_.level(), proxy_.stretch));
  if (stretched_world_) stretched_world_->stop_with(workspace_.stop_flag());
  return solver_.emplace(world, context_.environment.doors, proxy_.body, window_, workspace_.threads());
}

std::optional<int> CreatureReach::start_node(const Vec3& feet) {
  ReachModel& poses = solver().model();
  const std::optional<BodyState> state = context_.environment.body.moves == Locomotion::Fly
                                             ? standing_at(feet, feet.y)
                                             : poses.controller().settle(stretched(feet, proxy_.stretch));
  return state && state->is_standing() ? std::optional(poses.add_pose(*state)) : std::nullopt;
}

std::vector<int> CreatureReach::target_nodes(const std::vector<const Marker*>& targets) {
  const Body& body = context_.environment.body;
  return mapped(targets, [&](const Marker* target) {
    const auto [entry, is_new] = target_nodes_.try_emplace(target);
    if (!is_new) return entry->second;
    Target wanted = Target::of(*target);
    for (Vec3& point : wanted.points) point = stretched(point, proxy_.stretch);
    if (body.moves == Locomotion::Crawl) wanted.drum = {outer_radius_of(body), proxy_.stretch};
    return entry->second = solver().model().add_target(std::move(wanted));
  });
}

}  // namespace levelproof
