#include "agents/reach/flying_prover.h"

#include "agents/moves/flying.h"
#include "agents/reach/route.h"

namespace levelproof {
namespace {

void record(ReachModel& model, int from, int to, const InputDriver& driver) {
  const bool flies = std::ranges::any_of(driver.inputs(), &Input::fly);
  const double length = length_of(replay(model.controller(), {model.graph().nodes()[from].state(), driver.inputs()}));
  model.graph().add_move({from, to, flies ? MoveKind::Fly : MoveKind::Walk, driver.inputs(), length});
}

// A node that only holds on to an edge is walked to from that edge.
bool fly_between(ReachModel& model, int from, int to, std::vector<Vec3> points) {
  const Vec3 feet = model.graph().nodes()[to].feet;
  const Vec3 aim = model.aim_for(to);
  points.push_back(horizontal(aim) + up(std::max(points.back().y, aim.y)));
  points.push_back(aim);
  InputDriver driver(model.controller(), model.graph().nodes()[from].state());
  if (!driver.walk_to(feet, InputDriver::Course::Straight)) {
    driver.rewind({model.graph().nodes()[from].state(), 0, false});
    fly_along(driver, points);
    stop_flying(driver);
    if (!driver.state().is_standing() || !driver.walk_to(feet)) return false;
  }
  record(model, from, to, driver);
  return true;
}

bool fly_to_pose(ReachModel& model, int start, int goal, std::vector<Vec3> points, const Heights& room) {
  const Vec3 feet = model.graph().nodes()[goal].feet;
  const double height = room.low <= room.high ? height_within(room, feet.y) : feet.y;
  const Vec3 entry = horizontal(points.back());
  points.push_back(entry + up(std::max(points.back().y, height)));
  points.push_back(horizontal(feet) + up(points.back().y));
  if (!fly_between(model, start, goal, points)) return false;
  // With the return proven here, nobody need ask whether the component is a trap.
  std::ranges::reverse(points);
  points.pop_back();
  fly_between(model, goal, start, points);
  return true;
}

// It tries to touch the target on foot first.
bool fly_to_target(ReachModel& model, int start, int goal, std::vector<Vec3> points, const Heights& room) {
  const Target& target = model.target(model.graph().nodes()[goal].target);
  const Vec3 aim = target.aim_from(points.back() + up(model.body().height / 2));
  const Vec3 feet = aim - up(model.body().height / 2);
  InputDriver driver(model.controller(), model.graph().nodes()[start].state(), &target);
  const InputDriver::Checkpoint take_off = driver.checkpoint();
  if (!target.is_void()) driver.walk_towards(aim);
  if (!driver.has_touched()) {
    driver.rewind(take_off);
    if (room.low <= room.high) points.push_back(horizontal(points.back()) + up(height_within(room, feet.y)));
    fly_along(driver, points);
    if (target.is_void()) {
      stop_flying(driver);
    } else if (!fly_to(driver, horizontal(feet) + up(driver.state().feet.y)) || !driver.has_touched()) {
      fly_to(driver, feet);
    }
  }
  if (driver.has_touched()) record(model, start, goal, driver);
  return driver.has_touched();
}

}  // namespace

bool prove_flight(ReachModel& model, const Airspace& airspace, int pocket, int goal, const Heights& heights) {
  const Pocket& end = airspace[pocket];
  std::vector<Vec3> points = airspace.points_to(pocket);
  const int start = airspace.start_of(pocket);
  const int target = model.graph().nodes()[goal].target;
  if (target < 0) return fly_to_pose(model, start, goal, std::move(points), end.room);

  // In a large cell, the part from which the target is touched may be far from where the path came in.
  const Cell& cell = airspace.cell_of(pocket);
  const bool goes_to_centre = !cell.is_plain || model.target(target).is_void();
  const Vec3 spot =
      goes_to_centre ? cell.square.centre : clamp_to(cell.square, model.target(target).aim_from(points.back()));
  if (end.has_room()) points.push_back(horizontal(spot) + up(points.back().y));
  const Heights room{std::max(end.room.low, heights.low), std::min(end.room.high, heights.high)};
  return fly_to_target(model, start, goal, std::move(points), room);
}

}  // namespace levelproof
