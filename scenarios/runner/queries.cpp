// The ray, sweep and reach queries that a user's own check can make through its CheckContext.
#include "agents/character/proxy_body.h"
#include "level/segment_clip.h"
#include "metrics/findings/trail.h"
#include "scenarios/shared/workspace.h"

namespace levelproof {
namespace {

void require_finite(const Vec3& a, const Vec3& b) {
  if (!is_finite(a) || !is_finite(b)) throw InputError("a query has a coordinate or size that is not a finite number");
}

}  // namespace

void CheckContext::poll_stop() const { workspace.stop_flag().poll(); }

std::optional<Vec3> CheckContext::cast_ray(const Vec3& from, const Vec3& to, Doors doors) const {
  require_finite(from, to);
  // Embree works in floats, and takes no line that is far longer than a level.
  const auto line = clip_segment(from, to, workspace.world().bounds().grown(1));
  return line ? workspace.world().raycast(line->first, line->second, workspace.doors(doors)) : std::nullopt;
}

std::optional<Collision> CheckContext::sweep(const Body& body, const Vec3& feet, const Vec3& motion,
                                             Doors doors) const {
  require_finite(feet, motion);
  require_finite({body.radius, body.height, 0}, {});
  if (body.radius <= 0 || body.height <= 0) throw InputError("a swept body needs a radius and a height above 0");
  const Capsule capsule{body.radius, is_box(body) ? body.height : std::max(height_of(body), 2 * body.radius),
                        is_box(body)};
  Box swept = capsule.bounds_at(feet);
  swept.add(capsule.bounds_at(feet + motion));
  std::vector<const Triangle*> triangles;
  workspace.world().gather(swept, workspace.doors(doors), triangles);
  std::erase_if(triangles, [](const Triangle* triangle) { return triangle->kills; });
  const std::optional<SweepHit> first = sweep_all(triangles, capsule, feet, motion);
  if (!first) return std::nullopt;
  return Collision{feet + motion * first->share, first->contact.point, first->contact.normal};
}

Reachability CheckContext::reach(const Body& body, const Vec3& from, const Vec3& to, Doors doors) const {
  require_finite(from, to);
  if (body.moves != Locomotion::Walk) throw InputError("reach() needs a body that walks");
  Body on_foot = body;
  on_foot.flies = false;
  validate(Profile{.bodies = {{std::string(player_body), {}}, {"of-the-query", on_foot}}, .devices = {}});
  ReachSolver& solver = workspace.own_solver({workspace.doors(doors), body});
  ReachModel& model = solver.model();
  if (!model.grid().covers(from) || !model.grid().covers(to)) return {};
  const std::optional<BodyState> standing = model.controller().settle(from);
  if (!standing || !standing->is_standing()) return {false};
  const int start = model.add_pose(*standing);
  const int goal = model.add_target({.points = {to}});
  const Answer answer = solver.ask({{start}, {goal}}).any();
  if (answer == Answer::Impossible) return {false};
  const std::optional<Route> route = answer == Answer::Proven ? solver.travel({start}, goal) : std::nullopt;
  if (!route) return {};
  return {true, trail_of(model.controller(), *route)};
}

const std::vector<GroundPatch>& CheckContext::ground() const { return reachable_ground(workspace).patches; }

const RoomGraph& CheckContext::rooms() const { return workspace.rooms().graph; }

}  // namespace levelproof
