// A step onto a ledge in the air. It takes no input, so the attempts of the other moves make it too.
#include "agents/moves/move_type.h"
#include "level/jump.h"

namespace levelproof {

MoveType air_step_move() {
  return {.is_in_play = [](const Body& body, const World&) { return air_step(body) > 0; },
          .widen =
              [](const Body& body, const TakeOff&, Envelope& envelope) {
                if (air_step(body) > 0)
                  envelope.ledge_reach = std::max(envelope.ledge_reach, air_step(body) + height_tolerance_m);
              }};
}

}  // namespace levelproof
