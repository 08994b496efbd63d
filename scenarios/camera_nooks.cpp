#include "scenarios/camera_nooks.h"

#include "agents/camera_rig.h"
#include "scenarios/reach_check.h"

namespace levelproof {
namespace {

constexpr std::ptrdiff_t approach_ticks = 180;
constexpr std::size_t waiting_ticks = 30;

// The nearest pose from which the body touches the marker; -1 if it gets to none.
int node_at(const Ground& ground, const PlaceSet& reached, const Marker& marker) {
  const Target target = Target::of(marker);
  std::pair nearest{infinity, -1};
  ground.for_each_node_in(target.bounds().grown(ground.body().height), [&](int index) {
    const Node& node = ground.graph().nodes()[index];
    const std::pair candidate{horizontal_distance(node.feet, marker.position), index};
    if (candidate < nearest && reached.has(index) && touches(target, ground.walker(), node.state())) nearest = candidate;
  });
  return nearest.second;
}

}  // namespace

std::vector<std::vector<BodyState>> runs_into_nooks(Workspace& workspace) {
  std::vector<std::vector<BodyState>> runs;
  if (workspace.profile().camera.rig == Rig::FirstPerson) return runs;
  const std::vector<int>& starts = open_ground(workspace).starts;
  const Setting setting = workspace.setting_of(workspace.locks().all_done());
  Survey& survey = workspace.survey(setting);
  const PlaceSet reached(survey.graph(), survey.graph().places_from(starts));
  CameraRig rig(workspace.world(), setting.doors, workspace.profile().camera, setting.body);
  for (const Marker& marker : workspace.level().markers) {
    if (marker.body != player_body || marker.kind == MarkerKind::Door || marker.kind == MarkerKind::Trigger) continue;
    const int node = node_at(survey.ground(), reached, marker);
    if (node < 0 || rig.has_room(survey.graph().nodes()[node].state())) continue;
    const std::optional<Route> route = survey.travel(starts, node);
    if (!route) continue;
    Walker& walker = survey.ground().walker();
    std::vector<BodyState>& run = runs.emplace_back(replay(walker, shortened(walker, *route, 1).legs.back()));
    run.erase(run.begin(), run.end() - std::min(approach_ticks, std::ssize(run)));
    run.insert(run.end(), waiting_ticks, walker.step(run.back(), {}));
  }
  return runs;
}

}  // namespace levelproof
