#include "agents/character/kinematic_controller.h"

#include <cassert>

#include "agents/character/level_effects.h"
#include "level/profile/profile_keys.h"

namespace levelproof {
namespace {

constexpr int max_slides = 4;
constexpr int max_slides_down = 12;
// A surface this near is in contact. The body sinks no deeper into a ceiling, which the space grid's slack covers.
constexpr double touching_m = 8 * contact_tolerance_m;
constexpr double min_motion_m = 1e-7;
constexpr double tie_m = 1e-9;
// While the body rises, a surface that faces down by more than this is a ceiling. A steeper one pushes it aside.
constexpr double ceiling_normal_y = -0.5;
constexpr int probes_per_stride = 8;

// What is left of a velocity that meets a surface. If that leads back into the last one, it follows their crease.
Vec3 along_surfaces(const Vec3& velocity, const Vec3& normal, const Vec3& last_normal) {
  const Vec3 along = velocity - normal * dot(velocity, normal);
  if (dot(along, last_normal) >= -tie_m) return along;
  const Vec3 crease = normalized(cross(normal, last_normal));
  return crease * dot(velocity, crease);
}

bool has_any_move(const Body& body) {
  const Body plain;
  return std::ranges::any_of(move_keys, [&](const BodyKey& key) { return body.*key.field != plain.*key.field; });
}

}  // namespace

KinematicController::KinematicController(const Body& body, Surroundings& surroundings)
    : world_(surroundings.world()),
      body_(body),
      capsule_(capsule_of(body)),
      footing_(body),
      steepest_gradient_(std::tan(radians(body.max_slope))),
      surroundings_(surroundings),
      has_moves_(has_any_move(body)) {}

BodyState KinematicController::step(BodyState state, const Input& input) {
  constexpr std::array mode_steps{&KinematicController::walk,          &KinematicController::scramble,
                                  &KinematicController::fall,          &KinematicController::fly,
                                  &KinematicController::swim_or_climb, &KinematicController::swim_or_climb,
                                  &KinematicController::dash,          &KinematicController::mantle};
  if (!state.is_alive()) return state;
  own_speed_ = input.buttons.sprint ? top_run_speed(body_) : body_.speed;
  has_jumped_ = false;
  const MovementMode before = state.mode;
  const bool has_movers = !world_.movers().empty();
  const Vec3 carried_velocity = has_movers ? follow_movers(state) : Vec3{};
  if (!state.is_alive()) return state;

  if (surroundings_.state().loose_crate >= 0) {
    push_crate(state, input);
  } else {
    state.crate = {};
  }
  MovementMode mode = mode_for(state, input);
  // A take-off needs to know what it takes off from.
  if (mode != MovementMode::Flying) state.mode = mode;
  const bool is_free = mode == MovementMode::Flying || state.is_afloat();
  const Input allowed{clamp_length(is_free ? input.velocity : horizontal(input.velocity), top_speed(state)), input.jump,
                      false, input.buttons};
  if (has_moves_ && !is_free) {
    begin_moves(state, allowed);
    mode = state.mode;
  }
  (this->*mode_steps[static_cast<std::size_t>(mode)])(state, allowed);
  assert(is_finite(state.feet) && is_finite(state.velocity));
  if (!world_.zones().empty()) meet_zones(state, body_, surroundings_);
  if (has_moves_) end_moves(state, before);
  if (has_movers) note_carrier(state, carried_velocity);
  return state;
}

MovementMode KinematicController::mode_for(const BodyState& state, const Input& input) const {
  if (input.fly && body_.flies) return MovementMode::Flying;
  if (const Medium* medium = input.fly ? medium_at(state.feet) : nullptr)
    return medium->is_water ? MovementMode::Swimming : MovementMode::Climbing;
  return state.mode == MovementMode::Flying || state.is_afloat() ? MovementMode::Falling : state.mode;
}

// A body that is thrown faster than it runs can keep that speed, but never add to it.
double KinematicController::top_speed(const BodyState& state) const {
  const double speed_squared = length_squared(horizontal(state.velocity));
  const bool is_thrown = state.mode == MovementMode::Falling && speed_squared > square(own_speed_ + min_motion_m);
  return is_thrown ? std::sqrt(speed_squared) : own_speed_;
}

void KinematicController::walk(BodyState& state, const Input& input) {
  const bool has_inertia = body_.acceleration < infinity;
  if (has_inertia) {
    const Vec3 last = clamp_length(horizontal(state.velocity), top_run_speed(body_));
    const bool gets_there = distance(last, input.velocity) <= body_.acceleration * tick_s + tie_m;
    state.velocity =
        gets_there ? input.velocity : last + normalized(input.velocity - last) * (body_.acceleration * tick_s);
  } else {
    state.velocity = input.velocity;
  }
  if (input.jump && body_.jump_height > 0) {
    take_off(state);
    has_jumped_ = true;
    return fall(state, input);
  }
  const Vec3 motion = state.velocity * tick_s;
  if (length_squared(motion) < square(min_motion_m)) return;
  const Vec3 from = state.feet;
  walk_by(state, motion);
  // What a wall takes from its speed is lost.
  if (has_inertia && horizontal_distance(state.feet, from + motion) > min_motion_m)
    state.velocity = horizontal(state.feet - from) * ticks_per_second;
}

void KinematicController::walk_by(BodyState& state, const Vec3& motion) {
  const std::optional<SweepHit> hit = first_hit(state.feet, motion);
  if (!hit) {
    state.feet += motion;
    stride(state, {}, 0);
    return;
  }
  // Over a crest, the path is a little higher in the middle of the tick than at either end.
  const bool is_low =
      hit->contact.normal.y > 0 && hit->contact.point.y <= state.ground + body_.step + height_tolerance_m;
  const double hump = is_low ? std::min(length_squared(motion) / (2 * body_.radius), body_.radius) : 0;
  const double lift = lift_needed(state, motion) + hump;
  if (lift <= 0 || !stride(state, motion, lift)) stride(state, motion, 0);
}

void KinematicController::scramble(BodyState& state, const Input& input) {
  if (length(input.velocity) * tick_s < min_motion_m) state.mode = MovementMode::Falling;
  walk(state, {input.velocity});
}

// Sweeps up, along and down. With a lift it is only an attempt: if it finds no ground within a step, nothing changes.
bool KinematicController::stride(BodyState& state, const Vec3& motion, double lift) {
  assert(lift >= 0);
  BodyState moved = state;
  if (lift > 0) {
    const std::optional<SweepHit> ceiling = first_hit(moved.feet, up(lift));
    moved.feet.y += lift * (ceiling ? ceiling->share : 1);
  }
  slide(moved, motion);
  const double reach_down = std::max(floor_snap_of(body_), length(state.velocity) * tick_s * steepest_gradient_);
  std::optional<Floor> floor = floor_under(moved.feet, moved.feet.y - state.feet.y + reach_down + height_tolerance_m);
  if (world_.has_one_way()) {
    // A sloping top rises under the feet as they go.
    const double lowest = floor ? floor->feet + height_tolerance_m : state.feet.y - reach_down - height_tolerance_m;
    const std::optional<Floor> top = one_way_under(moved.feet, lowest, state.feet.y + slope_rise_of(state));
    if (top && (top->feet <= moved.feet.y || !first_hit(moved.feet, up(top->feet - moved.feet.y)))) floor = top;
  }
  const bool can_stay =
      floor && can_mount(state, *floor) && floor->contact >= state.ground - reach_down - height_tolerance_m;
  // The floor lifts the body by a hair with no sweep. Under a ceiling that would add up from tick to tick.
  if (can_stay && floor->feet > moved.feet.y + tie_m && is_pinched(horizontal(moved.feet) + up(floor->feet)))
    return lift <= 0;
  if (can_stay && footing_.holds(*floor->triangle, floor->normal_y)) {
    moved.feet.y = floor->feet;
    moved.ground = floor->contact;
    moved.mode = MovementMode::Walking;
    if (floor->triangle->kills) moved.fate = Fate::Killed;
  } else if (can_stay && lift > 0 && has_footing_ahead(state, moved.feet, motion)) {
    moved.feet.y = floor->feet;
    moved.mode = MovementMode::Scrambling;
  } else if (lift > 0) {
    return false;
  } else {
    moved.mode = MovementMode::Falling;
  }
  state = moved;
  return true;
}

// How far the feet must rise to clear whatever is low enough to be stepped on.
double KinematicController::lift_needed(const BodyState& state, const Vec3& motion) {
  const Vec3 ahead = state.feet + motion;
  const Box box = capsule_.bounds_at(ahead);
  double highest = ahead.y;
  // No contact that the body can mount is higher than this.
  const double top =
      std::max(state.ground + body_.step, state.feet.y + slope_rise_of(state) + body_.radius) + 2 * height_tolerance_m;
  const auto bounds_above = [&](double feet) {
    return Box{{box.min.x, feet, box.min.z}, {box.max.x, std::max(feet + body_.radius, top) + body_.radius, box.max.z}};
  };
  Box left = bounds_above(highest);
  surroundings_.for_each_near(left, [&](const NearSolid& solid) {
    const Triangle* triangle = solid.triangle;
    if (is_separated(solid, ahead, capsule_.height - 2 * body_.radius) || triangle->kills ||
        !triangle->bounds.overlaps(box) || triangle->bounds.min.y > top ||
        !might_rest_above(*triangle, {ahead.x, highest, ahead.z}))
      return;
    const BlockedHeights blocked = resting_heights(*triangle, capsule_, ahead.x, ahead.z);
    if (blocked.high > highest && blocked.low < ahead.y &&
        can_mount(state, {blocked.high, blocked.rest_point.y, 0, blocked.rests_on_face, triangle})) {
      highest = blocked.high;
      left = bounds_above(highest);
    }
  });
  return highest - ahead.y;
}

// A step is measured between the contacts, so it is the height of the ledge, whatever the shape of the body's base.
bool KinematicController::can_mount(const BodyState& from, const Floor& floor) const {
  if (floor.contact <= from.ground + body_.step + height_tolerance_m) return true;
  return floor.on_face && footing_.is_walkable(*floor.triangle) && floor.feet <= from.feet.y + slope_rise_of(from);
}

double KinematicController::slope_rise_of(const BodyState& state) const {
  return length(state.velocity) * tick_s * steepest_gradient_ + height_tolerance_m;
}

bool KinematicController::has_footing_ahead(const BodyState& from, const Vec3& feet, const Vec3& motion) {
  const Vec3 pace = normalized(motion) * (stride_of(body_) / probes_per_stride);
  const double top = from.ground + body_.step + height_tolerance_m;
  Vec3 probe = feet;
  for (int i = 0; i < probes_per_stride; ++i) {
    BodyState ahead = from;
    ahead.feet = probe;
    probe.y += lift_needed(ahead, pace);
    if (first_hit(probe, pace)) return false;
    probe += pace;
    const std::optional<Floor> floor = floor_under(probe, probe.y - from.ground + body_.step);
    if (!floor || floor->contact > top) return false;
    if (footing_.holds(*floor->triangle, floor->normal_y)) return true;
    probe.y = floor->feet;
  }
  return false;
}

// Moves sideways. Whatever is in the way acts as an upright wall, so a slope never throws the body upwards.
void KinematicController::slide(BodyState& state, Vec3 motion) {
  const Vec3 wished = motion;
  for (int i = 0; i < max_slides && length_squared(motion) >= square(min_motion_m); ++i) {
    const std::optional<SweepHit> hit = first_hit(state.feet, motion);
    state.feet += motion * (hit ? hit->share : 1);
    if (!hit) return;
    if (hit->triangle->kills) {
      state.fate = Fate::Killed;
      return;
    }
    const Vec3 wall = normalized(horizontal(hit->contact.normal));
    motion = (motion - wall * dot(motion, wall)) * (1 - hit->share);
    if (dot(motion, wished) <= 0) return;
  }
}

void KinematicController::fall(BodyState& state, const Input& input) {
  const double fastest = top_speed(state);
  const Vec3 steering = clamp_length(input.velocity - horizontal(state.velocity), body_.air_acceleration * tick_s);
  double rise = (state.velocity.y - body_.gravity * tick_s / 2) * tick_s;
  if (has_moves_) rise = fall_with_moves(state, input);
  state.velocity += steering - up(has_moves_ ? 0 : body_.gravity * tick_s);

  const Vec3 before = state.feet;
  const std::optional<Floor> top =
      rise < 0 && world_.has_one_way() ? one_way_under(before, before.y + rise, before.y + tie_m) : std::nullopt;
  rise_or_sink(state, top ? top->feet - before.y : rise);
  if (top && state.mode == MovementMode::Falling && distance(state.feet, horizontal(before) + up(top->feet)) < tie_m)
    land(state);
  if (state.mode != MovementMode::Falling || !state.is_alive()) return;
  // Being pushed aside uses up speed: the proofs of reach rely on the body never outrunning its own limit.
  const double allowance = std::max(0.0, fastest * tick_s - horizontal_distance(before, state.feet));
  const Vec3 risen = state.feet;
  const Vec3 motion = clamp_length(horizontal(state.velocity) * tick_s, allowance);
  slide(state, motion);
  if (rise < 0 && world_.has_one_way() && state.is_alive()) meet_sloping_top(state, risen);
  if (state.mode != MovementMode::Falling) return;
  if (air_step(body_) > 0 && state.is_alive()) step_in_air(state, risen, motion);
  // What a wall takes from a throw is lost.
  if (fastest > own_speed_) state.velocity = horizontal(state.feet - risen) * ticks_per_second + up(state.velocity.y);
  if (has_fallen_out(world_, body_, state.feet)) state.fate = Fate::FellOut;
}

// As in Quake 3's PM_StepSlideMove: a body that meets a wall in the air tries the same move a step higher, and lands if
// there is ground. While it rises, it does so only if it also has ground within a step below.
void KinematicController::step_in_air(BodyState& state, const Vec3& from, const Vec3& motion) {
  if (length_squared(state.feet - from - motion) < square(min_motion_m)) return;
  const std::optional<SweepHit> wall = first_hit(from, motion);
  if (!wall || footing_.is_firm(wall->contact.normal.y)) return;
  if (state.velocity.y > 0) {
    const std::optional<Floor> below = floor_under(from, air_step(body_));
    if (!below || !footing_.is_firm(below->normal_y)) return;
  }
  BodyState moved = state;
  moved.feet = from + motion * wall->share;
  const double lift = air_step(body_) + height_tolerance_m / 2;
  const std::optional<SweepHit> ceiling = first_hit(moved.feet, up(lift));
  moved.feet.y += lift * (ceiling ? ceiling->share : 1);
  slide(moved, motion * (1 - wall->share));
  const std::optional<Floor> floor = floor_under(moved.feet, moved.feet.y - from.y);
  if (!moved.is_alive() || !floor || floor->contact > from.y + lift ||
      !footing_.holds(*floor->triangle, floor->normal_y))
    return;
  moved.feet.y = floor->feet;
  if (is_pinched(moved.feet)) return;
  state = moved;
  land(state);
  if (floor->triangle->kills) state.fate = Fate::Killed;
}

// Steep surfaces push the body aside but do not slow it, so its height follows one parabola until it lands.
void KinematicController::rise_or_sink(BodyState& state, double rise) {
  Vec3 push;
  std::optional<SweepHit> last;
  for (int i = 1;; ++i) {
    const Vec3 motion = push + up(rise);
    const std::optional<SweepHit> hit = first_hit(state.feet, motion);
    state.feet += motion * (hit ? hit->share : 1);
    if (!hit) return;
    if (hit->triangle->kills) {
      state.fate = Fate::Killed;
      return;
    }
    const Vec3& normal = hit->contact.normal;
    rise *= 1 - hit->share;
    bool stopped = i >= max_slides || (rise < 0 ? footing_.is_firm(normal.y) : normal.y < ceiling_normal_y);
    if (!stopped) {
      push = push_off(normal, rise);
      if (last && dot(push + up(rise), last->contact.normal) < 0)
        push = push_off_both(last->contact.normal, normal, rise);
      // Between two faces it is wedged, unless their crease is itself too steep to stand on.
      stopped = length(push) * steepest_gradient_ > std::abs(rise) * (1 + 1e-9);
    }
    if (stopped && rise < 0 && !footing_.is_firm(normal.y) && i < max_slides_down) {
      const std::optional<Vec3> way = push_past_all(state.feet, rise);
      stopped = !way;
      push = way.value_or(push);
    }
    if (stopped) return end_rise_or_sink(state, rise, *hit, last);
    last = hit;
  }
}

void KinematicController::end_rise_or_sink(BodyState& state, double rise, const SweepHit& hit,
                                           const std::optional<SweepHit>& last) {
  // Being jammed against the rim of a ledge is no way up it: the body hangs there until it steers away.
  const bool is_jammed =
      !footing_.is_firm(hit.contact.normal.y) && (is_high_rim(state, hit) || (last && is_high_rim(state, *last)));
  if (rise < 0 && !is_jammed) return land(state);
  state.velocity.y = rise < 0 ? 0 : std::min(state.velocity.y, 0.0);
}

std::vector<Contact> KinematicController::contacts_at(const Vec3& feet) {
  const Box box = capsule_.bounds_at(feet).grown(touching_m);
  std::vector<Contact> contacts;
  surroundings_.for_each_near(box, [&](const NearSolid& solid) {
    const Triangle* triangle = solid.triangle;
    if (triangle->kills || !triangle->bounds.overlaps(box)) return;
    if (const Contact contact = nearest_contact(*triangle, capsule_, feet); contact.gap < touching_m)
      contacts.push_back(contact);
  });
  return contacts;
}

bool KinematicController::is_pinched(const Vec3& feet) {
  const Box head = capsule_.bounds_at(feet);
  bool is_found = false;
  surroundings_.for_each_near(head, [&](const NearSolid& solid) {
    const Triangle* triangle = solid.triangle;
    if (is_found || is_separated(solid, feet, capsule_.height - 2 * body_.radius)) return;
    if (triangle->kills || !triangle->bounds.overlaps(head) || triangle->bounds.max.y < head.max.y - body_.radius)
      return;
    const Contact contact = nearest_contact(*triangle, capsule_, feet);
    is_found = contact.normal.y < 0 && contact.gap < -touching_m;
  });
  return is_found;
}

// The body is wedged only if no downward direction that is too steep to stand on clears everything that it touches now.
// What it met earlier in the tick, and how often, does not matter.
std::optional<Vec3> KinematicController::push_past_all(const Vec3& feet, double rise) {
  const std::vector<Contact> contacts = contacts_at(feet);
  const auto clears_all = [&](const Vec3& push) {
    return length(push) * steepest_gradient_ <= -rise && std::ranges::all_of(contacts, [&](const Contact& contact) {
             return dot(push + up(rise), contact.normal) >= -tie_m;
           });
  };
  for (std::size_t i = 0; i < contacts.size(); ++i) {
    if (const Vec3 push = push_off(contacts[i].normal, rise); clears_all(push)) return push;
    for (std::size_t k = 0; k < i; ++k) {
      if (const Vec3 push = push_off_both(contacts[i].normal, contacts[k].normal, rise); clears_all(push)) return push;
    }
  }
  return std::nullopt;
}

void KinematicController::fly(BodyState& state, const Input& input) {
  // On the ground it has its speed at once, so a take-off does not depend on how the body came there.
  if (state.mode == MovementMode::Walking || state.mode == MovementMode::Scrambling)
    state.velocity = horizontal(input.velocity);
  state.mode = MovementMode::Flying;
  state.velocity += clamp_length(input.velocity - state.velocity, flight_acceleration(body_) * tick_s);
  drift(state);
}

// Moves at its velocity for a tick, along whatever it meets.
void KinematicController::drift(BodyState& state) {
  double time = tick_s;
  Vec3 last_normal;
  for (int i = 0; i < max_slides && length(state.velocity) * time >= min_motion_m; ++i) {
    const std::optional<SweepHit> hit = first_hit(state.feet, state.velocity * time);
    state.feet += state.velocity * (time * (hit ? hit->share : 1));
    if (!hit) break;
    if (hit->triangle->kills) {
      state.fate = Fate::Killed;
      break;
    }
    time *= 1 - hit->share;
    state.velocity = along_surfaces(state.velocity, hit->contact.normal, last_normal);
    last_normal = hit->contact.normal;
  }
  state.ground = state.feet.y;
}

bool KinematicController::is_high_rim(const BodyState& state, const SweepHit& hit) const {
  const bool is_on_edge = std::abs(dot(hit.contact.normal, hit.triangle->normal)) < 1 - 1e-9;
  return is_on_edge && hit.contact.normal.y > 0 && hit.contact.point.y > state.ground + body_.step + height_tolerance_m;
}

void KinematicController::land(BodyState& state) {
  const std::optional<Floor> floor = floor_under(state.feet, height_tolerance_m);
  const bool is_held = floor && footing_.holds(*floor->triangle, floor->normal_y);
  const double ground = is_held ? floor->contact : state.feet.y;
  if (is_held) state.feet.y = floor->feet;
  if (is_fatal_drop(body_, state.ground, ground)) state.fate = Fate::Killed;
  state.ground = ground;
  state.velocity.y = 0;
  state.mode = MovementMode::Walking;
}

// A quick look at the triangle's bounds and plane, which spares most of the exact tests.
bool KinematicController::might_rest_above(const Triangle& triangle, const Vec3& feet) const {
  if (capsule_.is_box) return triangle.bounds.max.y > feet.y - 3 * contact_tolerance_m;
  const Vec3 centre = feet + up(body_.radius - 3 * contact_tolerance_m);
  const double over_plane = dot(triangle.normal, centre - triangle.corners[0]) * (triangle.normal.y < 0 ? -1 : 1);
  return over_plane < body_.radius &&
         triangle.bounds.gap_squared({centre, {centre.x, infinity, centre.z}}) < square(body_.radius);
}

// Whether the round base is known to be clear of the solid, as `resting_heights` has it, from these feet up by `rise`.
bool KinematicController::is_separated(const NearSolid& solid, const Vec3& feet, double rise) const {
  constexpr double slack_m = 5 * contact_tolerance_m;
  const Vec3 centre = feet + up(body_.radius);
  return !capsule_.is_box &&
         solid.is_clear_of(centre - up(slack_m), centre + up(rise + slack_m), body_.radius - contact_tolerance_m);
}

std::optional<KinematicController::Floor> KinematicController::floor_under(const Vec3& feet, double depth) {
  // A contact within the tolerance may lie a little above the feet.
  const double highest = feet.y + height_tolerance_m;
  const Box box{{feet.x - body_.radius, feet.y - depth, feet.z - body_.radius},
                {feet.x + body_.radius, highest + body_.radius, feet.z + body_.radius}};
  std::optional<Floor> floor;
  double best = box.min.y;
  // The last floor usually still carries the body, and then hides nearly all others.
  const BlockedHeights on_last =
      last_floor_ ? resting_heights(*last_floor_, capsule_, feet.x, feet.z) : BlockedHeights{};
  const auto is_last = [&](const Triangle& other) { return last_floor_ && other.corners == last_floor_->corners; };
  const double least = on_last.high <= highest ? on_last.high - touching_m : best;
  Box left{{box.min.x, std::max(least, best), box.min.z}, box.max + up(body_.radius)};
  surroundings_.for_each_near(left, [&](NearSolid& solid) {
    const Triangle* triangle = solid.triangle;
    const Vec3 lowest{feet.x, std::max(least, best), feet.z};
    if (is_separated(solid, lowest, highest - lowest.y) || !triangle->bounds.overlaps(box) ||
        !might_rest_above(*triangle, {feet.x, best, feet.z}))
      return;
    const BlockedHeights blocked = is_last(*triangle) ? on_last : resting_heights(*triangle, capsule_, feet.x, feet.z);
    if (blocked.high < least && blocked.any() && !capsule_.is_box)
      solid.set_normal(normalized(Vec3{feet.x, blocked.high + body_.radius, feet.z} - blocked.rest_point));
    if (blocked.high < best - tie_m || blocked.high > highest) return;
    // A ledge's rim belongs to its top and to its side, and the top is what holds.
    const bool is_tie = floor && blocked.high < best + tie_m;
    if (is_tie && std::abs(triangle->normal.y) <= std::abs(floor->triangle->normal.y)) return;
    floor = {blocked.high, blocked.rest_point.y, rest_normal_y(blocked, capsule_), blocked.rests_on_face, triangle};
    best = blocked.high;
    left.min.y = std::max(least, best);
  });
  if (floor && !is_last(*floor->triangle) && surroundings_.mover_of(floor->triangle) < 0 &&
      !surroundings_.is_of_crate(floor->triangle))
    last_floor_ = *floor->triangle;
  return floor;
}

// It has its speed at once, as on the ground, and keeps none of its rise when it leaves.
void KinematicController::swim_or_climb(BodyState& state, const Input& input) {
  assert(medium_at(state.feet) != nullptr);
  if (input.jump) {
    state.velocity = horizontal(input.velocity) + up(std::sqrt(2 * body_.gravity * exit_jump_height(body_)));
    state.ground = state.feet.y;
    state.mode = MovementMode::Falling;
    return fall(state, {horizontal(input.velocity)});
  }
  state.velocity = clamp_length(input.velocity, medium_at(state.feet)->speed_of(body_));
  drift(state);
  state.velocity.y = 0;
}

}  // namespace levelproof
