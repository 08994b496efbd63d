// Keeps a guess about how to read a file from deciding a verdict, by checking the level in its other readings too.
#pragma once

#include <functional>

#include "scenarios/report.h"

namespace levelproof {

// Gives the verdict of `reach` alone.
using ReachTrial = std::function<Verdict(const Level&, const Profile&)>;

// The doubts of those guesses that would change the verdict of `reach` in the report.
[[nodiscard]] std::vector<Doubt> deciding_guesses(const Level& level, const Profile& profile, const Report& report,
                                                  const ReachTrial& trial);

}  // namespace levelproof
