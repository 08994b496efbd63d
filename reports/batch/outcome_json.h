// One file of a batch's `results` folder.
#pragma once

#include "reports/batch/outcome.h"

namespace levelproof {

[[nodiscard]] std::string outcome_json(const LevelOutcome& outcome);

// Nothing if the text is not a whole result, as after a power cut.
[[nodiscard]] std::optional<LevelOutcome> read_outcome(const std::string& text);

}  // namespace levelproof
