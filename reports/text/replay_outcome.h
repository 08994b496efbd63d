// Formats the result of the `replay` command, for a terminal or as JSON.
#pragma once

#include "scenarios/runner/replay.h"

namespace levelproof {

struct ReplayOutcome {
  const Finding& old;
  const Replay& replay;
  std::vector<std::string> notes;
  std::string animation;  // the file that was written, if any
};

[[nodiscard]] std::string to_json(const ReplayOutcome& outcome);
[[nodiscard]] std::string terminal_summary(const ReplayOutcome& outcome);

}  // namespace levelproof
