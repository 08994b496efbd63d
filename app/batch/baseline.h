// Implements `--baseline OLD`, with which only new or worse results fail a run.
#pragma once

#include "app/options/options.h"
#include "reports/batch/diff/diff.h"

namespace levelproof {

// Writes diff.json, diff.md and diff.html.
void write_comparison(const std::filesystem::path& folder, const Comparison& comparison);

// Writes the comparison into `options.out`, if that is set, and prints it unless `options.json` is set.
[[nodiscard]] Verdict compare_with_baseline(const OutcomeSource& baseline, const OutcomeSource& now,
                                            const Policy& policy, const Options& options);

}  // namespace levelproof
