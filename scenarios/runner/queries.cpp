// The ray, sweep and reach queries that a user's own check can make through its CheckContext.
#include "agents/character/proxy_body.h"
#include "metrics/findings/trail.h"
#include "scenarios/shared/routes.h"

namespace levelproof {
namespace {

void require_finite(const Vec3& a, const Vec3& b) {
  if (!is_finite(a) || !is_finite(b)) throw InputError("a query has a coordinate or size that is not a finite number");
}

}  // namespace

std::optional<Vec3> CheckContext::cast_ray(const Vec3& from, const Vec3& to, Doors doors) const {
  require_finite(from, to);
  return workspace.world().raycast(from, to, workspace.doors(doors));
}

std::optional<Collision> CheckContext::sweep(const Body& body, const Vec3& feet, const Vec3& motion,
                                             Doors doors) const {
  require_finite(feet, motion);
  require_finite({body.radius, body.height, 0}, {});
  if (body.radius <= 0) throw InputError("a swept body needs a radius above 0");
  Surroundings solids(workspace.world(), workspace.doors(doors), {body.radius, height_of(body), is_box(body)});
  const std::optional<SweepHit> hit = solids.first_hit(feet, motion);
  if (!hit) return std::nullopt;
  return Collision{feet + motion * hit->share, hit->contact.point, hit->contact.normal};
}

Reachability CheckContext::reach(const Body& body, const Vec3& from, const Vec3& to, Doors doors) const {
  require_finite(from, to);
  validate(Profile{.bodies = {{std::string(player_body), body}}, .devices = {}});
  ReachSolver& solver = workspace.own_solver({workspace.doors(doors), body});
  const ProvenRoute found = prove_route(solver, from, to);
  if (found.answer == Answer::Undecided) return {};
  if (found.answer == Answer::Impossible) return {false};
  CharacterController& controller = solver.model().controller();
  return {true, trail_of(controller, shortened(controller, found.route, 2))};
}

const std::vector<GroundPatch>& CheckContext::ground() const { return reachable_ground(workspace).patches; }

const RoomGraph& CheckContext::rooms() const { return workspace.rooms().graph; }

}  // namespace levelproof
