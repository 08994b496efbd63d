#include "scenarios/creatures/reach.h"

#include "agents/creatures/creature_run.h"

#include "metrics/findings/trail.h"
#include "scenarios/shared/cause_search.h"

namespace levelproof {
namespace {

Level stretched(const Level& level, double stretch) {
  Level copy{.meshes = level.meshes, .volumes = level.volumes};
  const auto draw_out = [&](Shape& shape) {
    for (Vec3& vertex : shape.vertices) vertex = stretched(vertex, stretch);
  };
  for (Mesh& mesh : copy.meshes) draw_out(mesh.shape);
  for (Volume& volume : copy.volumes) draw_out(volume.shape);
  return copy;
}

CreatureRoute route_of(const std::optional<CreatureRun>& run, const WorldState& doors) {
  return run ? CreatureRoute{Answer::Proven, trail_through(*run, doors)} : CreatureRoute{};
}

}  // namespace

CreatureReach::CreatureReach(Workspace& workspace, const Population& population, const Species& species)
    : workspace_(workspace),
      species_(species),
      kind_(population.kind_of(species)),
      environment_(species.environment),
      proxy_(proxy_body_for(environment_.body)) {}

CreatureRoute CreatureReach::try_nav_grid(const CreatureStart& start, const Marker& target) const {
  return route_of(run_by_nav_grid(kind_, start.position, Target::of(target)), environment_.doors);
}

CreatureRoute CreatureReach::route_along(const CreatureStart& start, const std::vector<Vec3>& line,
                                         const Marker& target) const {
  return route_of(run_along(environment_, start.position, line, Target::of(target)), environment_.doors);
}

Box CreatureReach::window() const {
  const Box box = workspace_.bounds();
  return {stretched(box.min, proxy_.stretch), stretched(box.max, proxy_.stretch)};
}

ReachSolver& CreatureReach::ground_solver() {
  if (ground_solver_) return *ground_solver_;
  const World& world = proxy_.stretch == 1 ? environment_.world
                                           : stretched_world_.emplace(stretched(workspace_.level(), proxy_.stretch));
  return ground_solver_.emplace(world, environment_.doors, proxy_.body, window(), workspace_.threads());
}

std::optional<CreatureReach::Nodes> CreatureReach::nodes_of(const CreatureStart& start, const Marker& target) {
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

CreatureRoute CreatureReach::solve(const CreatureStart& start, const Marker& target) {
  const std::optional<Nodes> nodes = nodes_of(start, target);
  if (!nodes) return {};
  const Answer answer = ground_solver().ask({{nodes->start}, {nodes->target}}).any();
  if (answer != Answer::Proven) return {answer};
  const std::optional<Route> route = ground_solver().travel({nodes->start}, nodes->target);
  if (!route) return {};
  CharacterController& controller = ground_solver().model().controller();
  const Route taut = shortened(controller, *route, 1);
  // A controller is its own stand-in.
  if (environment_.body.moves == Locomotion::Walk) return {Answer::Proven, trail_of(controller, taut)};
  for (const Route* way : {&*route, &taut}) {
    std::vector<Vec3> line;
    for (const BodyState& state : replay(controller, *way)) line.push_back(stretched(state.feet, 1 / proxy_.stretch));
    if (CreatureRoute own = route_along(start, line, target); own.answer == Answer::Proven) return own;
  }
  return {};
}

Cause CreatureReach::cause_of_failing(const CreatureStart& start, const Marker& target) {
  const Nodes nodes = nodes_of(start, target).value();
  const ProgressState progress = workspace_.locks().all_done();
  return find_causes(
             workspace_,
             {ground_solver(), {nodes.start}, {nodes.target}, window(), progress, false, species_.name, proxy_.stretch})
      .front();
}

}  // namespace levelproof
