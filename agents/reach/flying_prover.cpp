#include "agents/reach/flying_prover.h"

#include "agents/moves/flying.h"
#include "agents/reach/route.h"

namespace levelproof {
namespace {

void record(Ground& ground, int from, int to, const Pilot& pilot) {
  const bool flies = std::ranges::any_of(pilot.inputs(), &Input::fly);
  const double length = length_of(replay(ground.walker(), {ground.graph().nodes()[from].state(), pilot.inputs()}));
  ground.graph().add_move({from, to, flies ? MoveKind::Fly : MoveKind::Walk, pilot.inputs(), length});
}

// A node that only holds on to an edge is walked to from that edge.
bool fly_between(Ground& ground, int from, int to, std::vector<Vec3> points) {
  const Vec3 feet = ground.graph().nodes()[to].feet;
  const Vec3 aim = ground.aim_for(to);
  points.push_back(horizontal(aim) + up(std::max(points.back().y, aim.y)));
  points.push_back(aim);
  Pilot pilot(ground.walker(), ground.graph().nodes()[from].state());
  if (!pilot.walk_to(feet, Pilot::Course::Straight)) {
    pilot.rewind({ground.graph().nodes()[from].state(), 0, false});
    fly_along(pilot, points);
    stop_flying(pilot);
    if (!pilot.state().is_standing() || !pilot.walk_to(feet)) return false;
  }
  record(ground, from, to, pilot);
  return true;
}

bool fly_to_pose(Ground& ground, int start, int goal, std::vector<Vec3> points, const Heights& room) {
  const Vec3 feet = ground.graph().nodes()[goal].feet;
  const double height = room.low <= room.high ? height_within(room, feet.y) : feet.y;
  const Vec3 entry = horizontal(points.back());
  points.push_back(entry + up(std::max(points.back().y, height)));
  points.push_back(horizontal(feet) + up(points.back().y));
  if (!fly_between(ground, start, goal, points)) return false;
  // With the way back proven now, nobody need ask whether the place is a trap.
  std::ranges::reverse(points);
  points.pop_back();
  fly_between(ground, goal, start, points);
  return true;
}

// What can be touched on foot is.
bool fly_to_target(Ground& ground, int start, int goal, std::vector<Vec3> points, const Heights& room) {
  const Target& target = ground.target(ground.graph().nodes()[goal].target);
  const Vec3 aim = target.aim_from(points.back() + up(ground.body().height / 2));
  const Vec3 feet = aim - up(ground.body().height / 2);
  Pilot pilot(ground.walker(), ground.graph().nodes()[start].state(), &target);
  const Pilot::Checkpoint take_off = pilot.checkpoint();
  if (!target.is_void()) pilot.walk_towards(aim);
  if (!pilot.has_touched()) {
    pilot.rewind(take_off);
    if (room.low <= room.high) points.push_back(horizontal(points.back()) + up(height_within(room, feet.y)));
    fly_along(pilot, points);
    if (target.is_void()) {
      stop_flying(pilot);
    } else if (!fly_to(pilot, horizontal(feet) + up(pilot.state().feet.y)) || !pilot.has_touched()) {
      fly_to(pilot, feet);
    }
  }
  if (pilot.has_touched()) record(ground, start, goal, pilot);
  return pilot.has_touched();
}

}  // namespace

bool prove_flight(Ground& ground, const Airspace& airspace, int pocket, int goal, const Heights& heights) {
  const Pocket& end = airspace[pocket];
  std::vector<Vec3> points = airspace.points_to(pocket);
  const int start = airspace.start_of(pocket);
  const int target = ground.graph().nodes()[goal].target;
  if (target < 0) return fly_to_pose(ground, start, goal, std::move(points), end.room);

  // In a large cell, the part from which the target is touched may be far from where the way came in.
  const Cell& cell = airspace.cell_of(pocket);
  const bool goes_to_centre = !cell.is_plain || ground.target(target).is_void();
  const Vec3 spot =
      goes_to_centre ? cell.square.centre : clamp_to(cell.square, ground.target(target).aim_from(points.back()));
  if (end.has_room()) points.push_back(horizontal(spot) + up(points.back().y));
  const Heights room{std::max(end.room.low, heights.low), std::min(end.room.high, heights.high)};
  return fly_to_target(ground, start, goal, std::move(points), room);
}

}  // namespace levelproof
