#include "app/batch/baseline.h"

#include <fmt/core.h>

#include "app/files.h"
#include "reports/batch/diff/writers.h"

namespace levelproof {

void write_comparison(const std::filesystem::path& folder, const Comparison& comparison) {
  make_folder(folder);
  write_file(folder / "diff.json", diff_json(comparison));
  write_file(folder / "diff.md", diff_markdown(comparison));
  write_file(folder / "diff.html", diff_html(comparison));
}

Verdict compare_with_baseline(const OutcomeSource& baseline, const OutcomeSource& now, const Policy& policy,
                              const Options& options) {
  const Comparison comparison = comparison_of(baseline, now, policy, OldRole::Baseline);
  if (!options.out.empty()) write_comparison(options.out, comparison);
  if (!options.json) fmt::print("\n{}", diff_terminal(comparison));
  return comparison.verdict;
}

}  // namespace levelproof
