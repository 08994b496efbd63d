// A drop: the body leaves the ground with the velocity that it has, and falls.
#include "agents/moves/leap.h"

namespace levelproof {
namespace {

constexpr std::array drops{
    Leap{Round::Common, 0, Steering::Brake, false},
    Leap{Round::Uncommon, 0, Steering::Overshoot, false},
    Leap{Round::Rare, 0, Steering::Follow, false},
};

// A body that is thrown faster than it runs can keep that speed, and a wall can turn it in any direction.
void widen_by_drop(const Body& body, const TakeOff& take_off, Envelope& envelope) {
  envelope.speed = std::max(envelope.speed, body.speed);
  const double given = length(horizontal(take_off.velocity));
  const double speed = take_off.from == TakeOff::From::Mover ? envelope.speed + given : std::max(envelope.speed, given);
  envelope.speed = speed;
  envelope.rise_curvature = envelope.curvature = body.gravity / (2 * square(speed));
  envelope.pace = speed * tick_s;
  // A body that walks off an edge goes one tick further before it starts to fall.
  if (take_off.from != TakeOff::From::Launcher) envelope.lead = envelope.pace;
  envelope.allow_rise(square(std::max(0.0, take_off.velocity.y)) / (2 * body.gravity));
}

bool drop_across(Leaper& leaper, const Gap& gap, Round round) {
  const InputDriver& driver = leaper.driver;
  const Body& body = driver.body();
  const double rise = gap.aim.y - driver.state().feet.y;
  if (body.jump_height > 0 && rise > body.step) return false;
  // A step in the air would catch a body that walks off, where any player would jump. So that is tried last.
  if (body.jump_height > 0 && air_step(body) > 0 && rise > -air_step(body)) {
    return round == Round::Rare &&
           std::ranges::any_of(drops, [&](const Leap& leap) { return try_leaps(leaper, gap, leap.round, drops); });
  }
  return try_leaps(leaper, gap, round, drops);
}

}  // namespace

MoveType drop_move() { return {.widen = widen_by_drop, .cross = drop_across}; }

}  // namespace levelproof
