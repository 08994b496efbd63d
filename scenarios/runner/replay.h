// Replays one finding of an earlier report, and says whether it is still there, has moved or is gone.
#pragma once

#include "scenarios/check.h"

namespace levelproof {

enum class ReplayStatus : std::uint8_t { StillThere, Moved, Gone, Undecided };

// The result of replaying a finding's recorded controls.
struct ControlsPlayed {
  Trail trail{};  // with the doors as this level numbers them
  int ticks = 0;
  bool is_same = false;  // every state matches the recorded run
  bool has_fallen_out = false;
  Vec3 end{};
};

struct Replay {
  ReplayStatus status = ReplayStatus::Undecided;
  // The fault is still there, and unless the level has changed, exactly as it was.
  bool is_reproduced = false;
  std::optional<bool> has_level_changed{};  // empty if the report has no hash to compare with
  std::optional<bool> is_state_same{};      // empty if the finding was not found again
  std::optional<ControlsPlayed> controls{};
  std::optional<Finding> now{};  // if it is still there or has moved
  std::string reason{};          // why it is undecided or gone
  Report report{};               // of the checks that were run again
};

// `finding` is one of `old`'s. Throws InputError if no built-in check raises it.
[[nodiscard]] Replay replay_finding(const Level& level, const Profile& profile, const Report& old,
                                    const Finding& finding, int threads);

[[nodiscard]] std::string_view name_of(ReplayStatus status);

}  // namespace levelproof
