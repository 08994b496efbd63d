#include "scenarios/creatures/reach.h"

#include "agents/creatures/creature_run.h"

#include "metrics/findings/trail.h"
#include "scenarios/player/cause_search.h"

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

CreatureRoute route_of(const std::optional<Journey>& journey, const WorldState& doors) {
  return journey ? CreatureRoute{Answer::Proven, trail_through(*journey, doors)} : CreatureRoute{};
}

}  // namespace

CreatureReach::CreatureReach(Workspace& workspace, const Stage& stage, const Species& species)
    : workspace_(workspace),
      species_(species),
      kind_(stage.kind_of(species)),
      habitat_(species.habitat),
      stand_in_(stand_in_for(habitat_.body)) {}

CreatureRoute CreatureReach::try_chart(const Start& start, const Marker& target) const {
  return route_of(journey_by_chart(kind_, start.position, Target::of(target)), habitat_.doors);
}

CreatureRoute CreatureReach::route_along(const Start& start, const std::vector<Vec3>& line,
                                         const Marker& target) const {
  return route_of(journey_along(habitat_, start.position, line, Target::of(target)), habitat_.doors);
}

Box CreatureReach::window() const {
  const Box box = workspace_.bounds();
  return {stretched(box.min, stand_in_.stretch), stretched(box.max, stand_in_.stretch)};
}

Survey& CreatureReach::ground() {
  if (ground_) return *ground_;
  const World& world = stand_in_.stretch == 1
                           ? habitat_.world
                           : stretched_world_.emplace(stretched(workspace_.level(), stand_in_.stretch));
  return ground_.emplace(world, habitat_.doors, stand_in_.body, window(), workspace_.threads());
}

std::optional<CreatureReach::Nodes> CreatureReach::nodes_of(const Start& start, const Marker& target) {
  Ground& poses = ground().ground();
  const std::optional<BodyState> state = habitat_.body.moves == Locomotion::Fly
                                             ? standing_at(start.feet, start.feet.y)
                                             : poses.walker().settle(stretched(start.feet, stand_in_.stretch));
  if (!state || !state->is_standing()) return std::nullopt;
  if (!target_nodes_.contains(&target)) {
    Target wanted = Target::of(target);
    for (Vec3& point : wanted.points) point = stretched(point, stand_in_.stretch);
    if (habitat_.body.moves == Locomotion::Crawl) wanted.drum = {outer_radius_of(habitat_.body), stand_in_.stretch};
    target_nodes_[&target] = poses.add_target(std::move(wanted));
  }
  return Nodes{poses.add_pose(*state), target_nodes_.at(&target)};
}

CreatureRoute CreatureReach::survey(const Start& start, const Marker& target) {
  const std::optional<Nodes> nodes = nodes_of(start, target);
  if (!nodes) return {};
  const Answer answer = ground().ask({{nodes->start}, {nodes->target}}).any();
  if (answer != Answer::Proven) return {answer};
  const std::optional<Route> route = ground().travel({nodes->start}, nodes->target);
  if (!route) return {};
  Walker& walker = ground().ground().walker();
  const Route taut = shortened(walker, *route, 1);
  // A walker is its own stand-in.
  if (habitat_.body.moves == Locomotion::Walk) return {Answer::Proven, trail_of(walker, taut)};
  for (const Route* way : {&*route, &taut}) {
    std::vector<Vec3> line;
    for (const BodyState& state : replay(walker, *way)) line.push_back(stretched(state.feet, 1 / stand_in_.stretch));
    if (CreatureRoute own = route_along(start, line, target); own.answer == Answer::Proven) return own;
  }
  return {};
}

Cause CreatureReach::cause_of_failing(const Start& start, const Marker& target) {
  const Nodes nodes = nodes_of(start, target).value();
  const Facts facts = workspace_.locks().all_done();
  return find_causes(
             workspace_,
             {ground(), {nodes.start}, {nodes.target}, window(), facts, false, species_.name, stand_in_.stretch})
      .front();
}

}  // namespace levelproof
