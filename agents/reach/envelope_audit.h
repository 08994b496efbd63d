// The controller proves, but the profile bounds. A game's own controller may do more than its profile says, and then
// the bounds rule nothing out. This module looks for a run that shows so.
#pragma once

#include <span>

#include "agents/reach/model.h"

namespace levelproof {

// Whether the body keeps within its envelope, in a run of one state for each tick.
[[nodiscard]] bool keeps_to_envelope(const Body& body, std::span<const BodyState> run);

class EnvelopeAudit {
 public:
  // Looks at the moves that are new since the last call, and at runs and jumps from the starts in all directions.
  // Once one has left the envelope, the answer stays false.
  [[nodiscard]] bool do_bounds_hold(ReachModel& model, std::span<const int> starts);

 private:
  std::size_t next_move_ = 0;
  bool holds_ = true;
};

}  // namespace levelproof
