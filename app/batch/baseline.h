// `--baseline OLD`: only what is new fails.
#pragma once

#include "app/options/options.h"
#include "reports/batch/diff/diff.h"

namespace levelproof {

// Writes diff.json, diff.md and diff.html.
void write_comparison(const std::filesystem::path& folder, const Comparison& comparison);

// Writes diff.json, diff.md and diff.html into `options.out`, if there is one, and prints the comparison unless
// `options.json` is set.
[[nodiscard]] Verdict compare_with_baseline(const OutcomeSource& baseline, const OutcomeSource& now,
                                            const Policy& policy, const Options& options);

}  // namespace levelproof
