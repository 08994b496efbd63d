// What `diff` and `--baseline` compare, and by which rules. All throw InputError.
#pragma once

#include "app/options/options.h"
#include "reports/batch/policy.h"

namespace levelproof {

// A batch's folder or its summary.json; or a report.json or its folder.
[[nodiscard]] OutcomeSource outcomes_at(const std::filesystem::path& path);

// The day of `--date`, or else today in UTC, as YYYY-MM-DD.
[[nodiscard]] std::string date_of(const Options& options);

// From the same file and overrides as the profile, on that day.
[[nodiscard]] Policy policy_of(const Options& options);

}  // namespace levelproof
