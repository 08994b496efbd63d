// Keeps a guess about how to read a file from deciding a verdict, by checking the level in its other readings too.
#pragma once

#include <functional>

#include "scenarios/report.h"

namespace levelproof {

// Runs `reach` alone.
using ReachTrial = std::function<Report(const Level&, const Profile&)>;

inline bool is_reach_error(const Finding& finding) {
  return finding.check == "reach" && finding.severity == Severity::Error;
}

struct EasedErrors {
  std::vector<int> findings;  // indices into Report::findings
  std::vector<Doubt> doubts;  // of the easings that undo them
};

// The errors of `reach` in the report that the level's easings undo.
[[nodiscard]] EasedErrors eased_errors(const Level& level, const Profile& profile, const Report& report,
                                       const ReachTrial& trial);

// The doubts of those guesses that would change the verdict of `reach` in the report.
[[nodiscard]] std::vector<Doubt> deciding_guesses(const Level& level, const Profile& profile, const Report& report,
                                                  const ReachTrial& trial);

}  // namespace levelproof
