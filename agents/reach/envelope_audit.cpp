#include "agents/reach/envelope_audit.h"

#include "agents/character/game_controller.h"
#include "agents/moves/envelope.h"

namespace levelproof {
namespace {

constexpr double envelope_slack_m = 0.01;
// A controller may sink this far into a solid before it is pushed out again.
constexpr double sinking_m = 0.05;
constexpr int audit_bearings = 8;
constexpr int audit_ticks = 180;

// Nothing for a body that is in the air already.
std::optional<TakeOff> take_off_from(const BodyState& state) {
  if (state.launcher >= 0) return TakeOff{TakeOff::From::Launcher, state.velocity};
  if (state.mode == MovementMode::Flying) return TakeOff{TakeOff::From::Ground, state.velocity};
  if (state.is_in_air()) return std::nullopt;
  return TakeOff{state.is_afloat() ? TakeOff::From::Medium : TakeOff::From::Ground};
}

bool is_a_walk_within(const Body& body, const BodyState& before, const BodyState& after) {
  const double slope = horizontal_distance(before.feet, after.feet) * std::tan(radians(body.max_slope));
  return after.feet.y - before.feet.y <= body.step + slope + envelope_slack_m;
}

// Of the solids that the body is near, the least gap to any, and to one that it could stand on.
std::pair<double, double> gaps_at(const CharacterController& controller, const Vec3& feet) {
  const Capsule capsule = capsule_of(controller.body());
  const Footing footing(controller.body());
  std::pair gaps{infinity, infinity};
  std::vector<const Triangle*> near;
  controller.world().gather(capsule.bounds_at(feet).grown(envelope_slack_m), controller.world_state(), near);
  for (const Triangle* face : near) {
    if (face->kills) continue;
    const Contact contact = nearest_contact(*face, capsule, feet);
    gaps.first = std::min(gaps.first, contact.gap);
    if (footing.is_firm(contact.normal.y)) gaps.second = std::min(gaps.second, contact.gap);
  }
  return gaps;
}

std::optional<Vec3> breach_from(ReachModel& model, int node, std::span<const Input> inputs) {
  std::vector<BodyState> run{model.graph().nodes()[node].state()};
  for (const Input& input : inputs) run.push_back(model.controller().step(run.back(), input));
  for (BodyState& state : run) {
    if (!state.is_alive()) break;
    const auto [to_solid, to_ground] = gaps_at(model.controller(), state.feet);
    // A body that is smaller than its profile says gets through where the bounds allow nothing.
    if (to_solid < -sinking_m) return state.feet;
    // A jump that grazes ground may be turned upwards. The bounds allow a whole new jump from there.
    if (to_ground < envelope_slack_m && state.mode == MovementMode::Falling && state.launcher < 0 &&
        state.velocity.y <= jump_speed(model.body()))
      state.mode = MovementMode::Walking;
  }
  return breach_of_envelope(model.body(), run);
}

}  // namespace

std::optional<Vec3> breach_of_envelope(const Body& body, std::span<const BodyState> run) {
  Envelope envelope;
  bool has_taken_off = false;
  Vec3 origin;
  for (std::size_t tick = 1; tick < run.size() && run[tick].is_alive(); ++tick) {
    const BodyState& before = run[tick - 1];
    const BodyState& after = run[tick];
    std::optional<TakeOff> take_off = take_off_from(before);
    if (after.is_in_air() && after.air.wall != before.air.wall)
      take_off = {TakeOff::From::Wall, horizontal(after.velocity)};
    // A mover has its own bounds.
    if (before.carrier >= 0 || after.carrier >= 0) {
      has_taken_off = false;
      continue;
    }
    const bool is_held = after.mode == MovementMode::Flying || after.is_afloat() || after.is_teleported;
    if (is_held || (take_off && !after.is_in_air())) {
      if (before.is_standing() && after.is_standing() && !is_a_walk_within(body, before, after)) return after.feet;
      continue;
    }
    if (take_off) {
      envelope = envelope_of(body, *take_off);
      origin = before.feet;
      has_taken_off = true;
    }
    if (!has_taken_off) continue;
    const double highest = envelope.height_at(horizontal_distance(origin, after.feet) - envelope.pace) +
                           (after.is_standing() || after.mode == MovementMode::Mantling ? envelope.ledge_reach : 0);
    if (after.feet.y - origin.y > highest + body.leeway + envelope_slack_m) return after.feet;
  }
  return std::nullopt;
}

bool EnvelopeAudit::do_bounds_hold(ReachModel& model, std::span<const int> starts) {
  // The bounds allow for these, but some of them rest on runs.
  if (!unknown_to_game_controller(model.world()).empty()) return holds_ = false;
  for (; !breach_ && next_move_ < model.graph().moves().size(); ++next_move_) {
    const Move& move = model.graph().moves()[next_move_];
    if (move.kind != MoveKind::Teleport) breach_ = breach_from(model, move.from, move.inputs);
  }
  for (const int start : starts) {
    if (model.graph().nodes()[start].target >= 0 || !audited_starts_.insert(start).second) continue;
    for (int i = 0; !breach_ && i < 2 * audit_bearings; ++i) {
      // The button is held, so the body jumps again each time that it lands.
      const Input input{heading_of(2 * std::numbers::pi * i / audit_bearings) * model.body().speed, i < audit_bearings};
      breach_ = breach_from(model, start, std::vector(audit_ticks, input));
    }
  }
  return holds_ = !breach_;
}

}  // namespace levelproof
