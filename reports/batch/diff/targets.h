// Compares one level's targets between two runs.
#pragma once

#include "reports/batch/outcome.h"
#include "scenarios/check.h"

namespace levelproof {

inline constexpr std::string_view lost_target_code = "lost-target";
[[nodiscard]] FindingCode lost_target_meaning();

// The offset by which most targets have moved together. It is zero if they stay in place, and empty if they scatter.
[[nodiscard]] std::optional<Vec3> shift_between(const LevelOutcome& before, const LevelOutcome& after);

// Whether the second is an edit of the first, rather than a level that was dealt anew.
[[nodiscard]] bool is_edit_of(const LevelOutcome& before, const LevelOutcome& after);

// An error for each kind of target of which the level has fewer. One that is only renamed is not lost. A level that was
// dealt anew need only keep some goal.
[[nodiscard]] std::vector<LevelFinding> deleted_targets(const LevelOutcome& before, const LevelOutcome& after,
                                                        bool is_edit);

// An error, if a known finding cuts off targets that were reached before.
[[nodiscard]] std::optional<LevelFinding> newly_cut_off(const LevelOutcome& before, const LevelFinding& known);

}  // namespace levelproof
