// Loads the results that `diff` and `--baseline` compare, and the policy that judges them. All throw InputError.
#pragma once

#include "app/options/options.h"
#include "reports/batch/policy.h"

namespace levelproof {

// A batch's folder or its summary.json; or a report.json or its folder.
[[nodiscard]] OutcomeSource outcomes_at(const std::filesystem::path& path);

// The day of `--date`, or else today in UTC, as YYYY-MM-DD.
[[nodiscard]] std::string date_of(const Options& options);

// Reads the policy from the same file and overrides as the profile, and sets its date to date_of().
[[nodiscard]] Policy policy_of(const Options& options);

}  // namespace levelproof
