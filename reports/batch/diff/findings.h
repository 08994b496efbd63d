// Compares one level's findings, doubts and checks between two runs.
#pragma once

#include "reports/batch/diff/diff.h"

namespace levelproof {

// Every finding of `after`, the targets that it has lost, then the findings of `before` that are gone. Waivers are not
// applied. With `may_move`, a finding can take the place of a vanished one of the same cause.
[[nodiscard]] std::vector<FindingChange> finding_changes(const LevelOutcome& before, const LevelOutcome& after,
                                                         bool may_move);

// The codes of the doubts that `before` did not have, each once.
[[nodiscard]] std::vector<std::string> new_doubts(const LevelOutcome& before, const LevelOutcome& after, bool may_move);

// Whether the check passed or failed.
[[nodiscard]] bool has_decided(const LevelOutcome& outcome, const std::string& check);

}  // namespace levelproof
