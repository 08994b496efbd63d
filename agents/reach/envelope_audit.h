// The controller proves, but the profile bounds. A game's own controller may do more than its profile says, and then
// the bounds rule nothing out. This module looks for a run that shows so.
#pragma once

#include <set>
#include <span>

#include "agents/reach/model.h"

namespace levelproof {

// Where the body first leaves its envelope, in a run of one state for each tick.
[[nodiscard]] std::optional<Vec3> breach_of_envelope(const Body& body, std::span<const BodyState> run);

class EnvelopeAudit {
 public:
  // Looks at the moves that are new since the last call, and at runs and jumps from the starts in all directions.
  // Once one has left the envelope, the answer stays false.
  [[nodiscard]] bool do_bounds_hold(ReachModel& model, std::span<const int> starts);
  // Where that run got to.
  [[nodiscard]] const std::optional<Vec3>& breach() const { return breach_; }
  [[nodiscard]] bool has_failed() const { return !holds_; }

 private:
  std::size_t next_move_ = 0;
  std::set<int> audited_starts_;
  bool holds_ = true;
  std::optional<Vec3> breach_;
};

}  // namespace levelproof
