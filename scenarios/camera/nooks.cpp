#include "scenarios/camera/nooks.h"

#include "agents/camera/rig.h"
#include "scenarios/reach/reach_check.h"

namespace levelproof {
namespace {

constexpr std::ptrdiff_t approach_ticks = 180;
constexpr std::size_t waiting_ticks = 30;
constexpr double range_m = 2;

// The nearest pose from which the body sees the marker; -1 if it gets to none.
int node_at(const ReachModel& model, const ComponentSet& reached, const Vec3& marker) {
  std::pair nearest{infinity, -1};
  model.for_each_node_in(Box{marker, marker}.grown(range_m), [&](int index) {
    const Vec3 middle = model.graph().nodes()[index].feet + up(min_height(model.body()) / 2);
    const std::pair candidate{distance(middle, marker), index};
    if (candidate < nearest && reached.has(index) &&
        sees_marker(model.world(), model.controller().world_state(), middle, marker))
      nearest = candidate;
  });
  return nearest.second;
}

// A narrow place may hold no node.
BodyState nearest_to(const Vec3& marker, CharacterController& controller, const BodyState& start) {
  InputDriver driver(controller, start);
  driver.walk_towards(marker);
  return driver.state();
}

}  // namespace

std::vector<std::vector<BodyState>> runs_into_nooks(Workspace& workspace) {
  std::vector<std::vector<BodyState>> runs;
  if (workspace.profile().camera.rig == Rig::FirstPerson) return runs;
  const std::vector<int>& starts = open_ground(workspace).starts;
  const ReachSetup setup = workspace.unlocked_setup();
  ReachSolver& solver = workspace.solver(setup);
  CharacterController& controller = solver.model().controller();
  const ComponentSet reached(solver.graph(), solver.graph().components_from(starts));
  CameraRig rig(workspace.world(), setup.doors, workspace.profile().camera, setup.body);
  for (const Marker& marker : workspace.level().markers) {
    if (marker.body != player_body || marker.kind == MarkerKind::Door || marker.kind == MarkerKind::Trigger) continue;
    const int node = node_at(solver.model(), reached, marker.position);
    if (node < 0 || rig.has_room(nearest_to(marker.position, controller, solver.graph().nodes()[node].state())))
      continue;
    const std::optional<Route> route = solver.travel(starts, node);
    if (!route) continue;
    const Route::Leg last = shortened(controller, *route, 1).legs.back();
    InputDriver driver(controller, last.start);
    driver.play(last.inputs);
    driver.walk_towards(marker.position);
    std::vector<BodyState>& run = runs.emplace_back(replay(controller, Route::Leg{last.start, driver.inputs()}));
    run.erase(run.begin(), run.end() - std::min(approach_ticks, std::ssize(run)));
    run.insert(run.end(), waiting_ticks, controller.step(run.back(), {}));
  }
  return runs;
}

}  // namespace levelproof
