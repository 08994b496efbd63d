// A step onto a ledge in the air. It takes no input, so the attempts of the other moves make it too.
#include "agents/moves/move_type.h"

namespace levelproof {

MoveType air_step_move() {
  return {.is_in_play = [](const Body& body, const World&) { return body.steps_in_air; },
          .widen =
              [](const Body& body, const TakeOff&, Envelope& envelope) {
                if (body.steps_in_air)
                  envelope.ledge_reach = std::max(envelope.ledge_reach, body.step + height_tolerance_m);
              }};
}

}  // namespace levelproof
