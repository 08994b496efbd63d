#include "scenarios/camera/nooks.h"

#include "agents/camera/rig.h"
#include "scenarios/reach/reach_check.h"

namespace levelproof {
namespace {

constexpr std::ptrdiff_t approach_ticks = 180;
constexpr std::size_t waiting_ticks = 30;
constexpr double range_m = 2;

// The nearest pose from which the body sees the marker; -1 if it gets to none.
int node_at(const Ground& ground, const PlaceSet& reached, const Vec3& marker) {
  std::pair nearest{infinity, -1};
  ground.for_each_node_in(Box{marker, marker}.grown(range_m), [&](int index) {
    const Vec3 middle = ground.graph().nodes()[index].feet + up(least_height(ground.body()) / 2);
    const std::pair candidate{distance(middle, marker), index};
    if (candidate < nearest && reached.has(index) &&
        sees_marker(ground.world(), ground.walker().world_state(), middle, marker))
      nearest = candidate;
  });
  return nearest.second;
}

// A narrow place may hold no node.
BodyState nearest_to(const Vec3& marker, Walker& walker, const BodyState& start) {
  Pilot pilot(walker, start);
  pilot.walk_towards(marker);
  return pilot.state();
}

}  // namespace

std::vector<std::vector<BodyState>> runs_into_nooks(Workspace& workspace) {
  std::vector<std::vector<BodyState>> runs;
  if (workspace.profile().camera.rig == Rig::FirstPerson) return runs;
  const std::vector<int>& starts = open_ground(workspace).starts;
  const Setting setting = workspace.setting_of(workspace.locks().all_done());
  Survey& survey = workspace.survey(setting);
  Walker& walker = survey.ground().walker();
  const PlaceSet reached(survey.graph(), survey.graph().places_from(starts));
  CameraRig rig(workspace.world(), setting.doors, workspace.profile().camera, setting.body);
  for (const Marker& marker : workspace.level().markers) {
    if (marker.body != player_body || marker.kind == MarkerKind::Door || marker.kind == MarkerKind::Trigger) continue;
    const int node = node_at(survey.ground(), reached, marker.position);
    if (node < 0 || rig.has_room(nearest_to(marker.position, walker, survey.graph().nodes()[node].state()))) continue;
    const std::optional<Route> route = survey.travel(starts, node);
    if (!route) continue;
    const Route::Leg last = shortened(walker, *route, 1).legs.back();
    Pilot pilot(walker, last.start);
    pilot.play(last.inputs);
    pilot.walk_towards(marker.position);
    std::vector<BodyState>& run = runs.emplace_back(replay(walker, Route::Leg{last.start, pilot.inputs()}));
    run.erase(run.begin(), run.end() - std::min(approach_ticks, std::ssize(run)));
    run.insert(run.end(), waiting_ticks, walker.step(run.back(), {}));
  }
  return runs;
}

}  // namespace levelproof
