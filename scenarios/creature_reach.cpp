#include "scenarios/creature_reach.h"

#include <fmt/core.h>

#include "agents/journey.h"
#include "level/text.h"
#include "metrics/lack_of_room.h"
#include "metrics/trail.h"
#include "scenarios/cause_search.h"

namespace levelproof {
namespace {

// An opening below a quarter of the body counts as none.
constexpr std::array shrinking_factors{1.3, 2.0, 4.0};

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

CreatureRoute CreatureReach::survey(const Start& start, const Marker& target) {
  return flies() ? survey_air(start, target) : survey_ground(start, target);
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
  const std::optional<BodyState> state = poses.walker().settle(stretched(start.feet, stand_in_.stretch));
  if (!state || !state->is_standing()) return std::nullopt;
  if (!target_nodes_.contains(&target)) {
    Target wanted = Target::of(target);
    for (Vec3& point : wanted.points) point = stretched(point, stand_in_.stretch);
    if (habitat_.body.moves == Locomotion::Crawl) wanted.drum = {outer_radius_of(habitat_.body), stand_in_.stretch};
    target_nodes_[&target] = poses.add_target(std::move(wanted));
  }
  return Nodes{poses.add_pose(*state), target_nodes_.at(&target)};
}

CreatureRoute CreatureReach::survey_ground(const Start& start, const Marker& target) {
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

CreatureRoute CreatureReach::survey_air(const Start& start, const Marker& target) {
  if (!air_) air_.emplace(habitat_, window(), workspace_.threads());
  const FlierSurvey::Way way = air_->find_way(start.feet, Target::of(target));
  return way.answer == Answer::Proven ? route_along(start, way.corners, target) : CreatureRoute{way.answer};
}

Cause CreatureReach::cause_of_failing(const Start& start, const Marker& target) {
  if (flies()) return cause_in_air(start, target);
  const Nodes nodes = nodes_of(start, target).value();
  const Facts facts = workspace_.locks().all_done();
  return find_causes(
             workspace_,
             {ground(), {nodes.start}, {nodes.target}, window(), facts, false, species_.name, stand_in_.stretch})
      .front();
}

std::optional<Cause> CreatureReach::door_in_air(const Start& start, const Target& target) {
  const Level& level = workspace_.level();
  const auto is_shut = [&](const Mesh& mesh) { return mesh.door >= 0 && !habitat_.doors.is_open(mesh.door); };
  if (std::ranges::none_of(level.meshes, is_shut)) return std::nullopt;
  const std::vector<Vec3> corners =
      FlierSurvey({habitat_.world, all_doors_open(level), habitat_.body}, window(), workspace_.threads())
          .find_way(start.feet, target)
          .corners;
  Walker walker(habitat_.world, habitat_.doors, stand_in_.body);
  for (std::size_t i = 1; i < corners.size(); ++i) {
    const std::optional<SweepHit> hit = walker.first_hit(corners[i - 1], corners[i] - corners[i - 1]);
    for (const Mesh& mesh : level.meshes) {
      if (hit && is_shut(mesh) && bounds_of(mesh.shape).grown(height_tolerance_m).contains(hit->contact.point))
        return cause_of_shut_door(workspace_, mesh.door, hit->contact.point, workspace_.locks().all_done());
    }
  }
  return std::nullopt;
}

// Smaller and smaller spheres are sent, and the way of the first that gets there is measured.
Cause CreatureReach::cause_in_air(const Start& start, const Marker& marker) {
  const Target target = Target::of(marker);
  if (const std::optional<Cause> door = door_in_air(start, target)) return *door;
  const Frame& frame = workspace_.level().frame;
  const double radius = habitat_.body.radius;
  const Answer again = air_->find_way(start.feet, target).answer;
  for (const double factor : shrinking_factors) {
    Habitat small{habitat_.world, all_doors_open(workspace_.level()), habitat_.body};
    small.body.radius = radius / factor;
    std::vector<Vec3> line = FlierSurvey(small, window(), workspace_.threads())
                                 .find_way(start.feet + up(radius - small.body.radius), target)
                                 .corners;
    if (line.empty()) continue;
    for (Vec3& corner : line) corner.y += small.body.radius;
    // A crack that the small one took for a shortcut is not what stops the real one.
    const auto last_known = std::find_if(line.rbegin() + 1, line.rend(), [&](const Vec3& centre) {
      return again == Answer::Impossible && air_->might_reach(centre - up(radius));
    });
    const std::span<const Vec3> rest(last_known == line.rend() ? line.begin() : last_known.base() - 1, line.end());
    const std::optional<Obstacle> opening = tightest_opening(habitat_.world, small.doors, rest, radius);
    const bool explains = opening && opening->margin() < 0;
    return cause_of(
        explains ? *opening : Obstacle{Limit::Width, rest[rest.size() / 2], 2 * small.body.radius, 2 * radius}, frame,
        species_.name);
  }
  return {CauseKind::Sealed, marker.position, 0, 2 * radius,
          fmt::format("no opening of even a quarter of {}'s size leads there", species_.name)};
}

}  // namespace levelproof
