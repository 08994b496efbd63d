// These parts of KinematicController let the movers carry, push and crush the body.
#include "agents/character/kinematic_controller.h"

namespace levelproof {
namespace {

constexpr int max_shoves = 6;
// A body that a mover is still this deep in has been crushed.
constexpr double crushed_m = 0.02;
constexpr double clear_m = 2 * contact_tolerance_m;

}  // namespace

// Moves the body as far as the solids let it, with no say of its own.
void KinematicController::shove(BodyState& state, const Vec3& motion) {
  const auto lift = [&] {
    const std::optional<SweepHit> hit = first_hit(state.feet, up(motion.y));
    const double rise = motion.y * (hit ? hit->share : 1);
    if (hit && hit->triangle->kills) state.fate = Fate::Killed;
    state.feet.y += rise;
    if (!state.is_in_air() || state.mode == MovementMode::Mantling) state.ground += rise;
  };
  if (motion.y > 0) lift();
  slide(state, horizontal(motion));
  if (motion.y < 0) lift();
}

std::optional<Contact> KinematicController::deepest_in_a_mover(const Vec3& feet) const {
  std::optional<Contact> deepest;
  for (const Triangle& triangle : surroundings_.moving_triangles()) {
    if (!triangle.bounds.overlaps(capsule_.bounds_at(feet))) continue;
    const Contact contact = nearest_contact(triangle, capsule_, feet);
    if (contact.gap < (deepest ? deepest->gap : -clear_m)) deepest = contact;
  }
  return deepest;
}

// The movers go first, and then the body makes its own move among them.
Vec3 KinematicController::follow_movers(BodyState& state) {
  const double range = std::max({top_speed(state), dash_speed(body_), std::abs(state.velocity.y)}) * tick_s +
                       body_.step + stride_of(body_) + MovingSolid::longest_step_m / 2;
  const Box around = capsule_.bounds_at(state.feet).grown({range, range + body_.mantle_height, range});
  Vec3 carried;
  if (state.carrier >= 0) {
    const MovingSolid& carrier = world_.movers()[state.carrier];
    carried = carrier.step_of(state.feet, state.tick);
    surroundings_.place_movers({}, 0);
    shove(state, carried);
    if (!carrier.lends_velocity()) carried = {};
  }
  surroundings_.place_movers(around, ++state.tick);
  if (state.carrier < 0 && surroundings_.moving_triangles().empty()) return {};

  for (int i = 0; i < max_shoves && state.is_alive(); ++i) {
    const std::optional<Contact> deepest = deepest_in_a_mover(state.feet);
    if (!deepest) break;
    // Ground lifts the body straight up, and the edge of a low mover pushes it along the floor.
    const Vec3& normal = deepest->normal;
    const Vec3 way = footing_.is_firm(normal.y)              ? up(1)
                     : !state.is_in_air() && normal.y > -0.9 ? normalized(horizontal(normal))
                                                             : normal;
    shove(state, way * ((clear_m - deepest->gap) / dot(way, normal)));
  }
  if (const std::optional<Contact> left = deepest_in_a_mover(state.feet); left && left->gap < -crushed_m)
    state.fate = Fate::Killed;
  if (state.is_standing()) stride(state, {}, 0);
  return carried * ticks_per_second;
}

void KinematicController::note_carrier(BodyState& state, const Vec3& carried_velocity) {
  if (state.mode == MovementMode::Mantling) return;
  if (state.mode == MovementMode::Falling && state.launcher < 0) state.velocity += carried_velocity;
  state.carrier = -1;
  if (state.is_in_air() || surroundings_.moving_triangles().empty()) return;
  if (const std::optional<Floor> floor = floor_under(state.feet, height_tolerance_m))
    state.carrier = surroundings_.mover_of(floor->triangle);
}

}  // namespace levelproof
