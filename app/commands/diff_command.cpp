// Implements `diff`, which compares two batches or two reports.
#include <fmt/core.h>

#include "app/batch/baseline.h"
#include "app/batch/sources.h"
#include "app/commands/commands.h"
#include "core/text.h"
#include "level/profile/profile_toml.h"
#include "reports/batch/diff/writers.h"

namespace levelproof {

ExitCode run_diff(const Options& options) {
  const std::vector<std::string>& inputs = options.batch.inputs;
  if (inputs.size() != 2) throw InputError("diff takes OLD and NEW: two batches, or two reports (see --help)");
  for (const std::string& assignment : options.overrides) {
    if (!is_in_policy_table(assignment))
      throw InputError(
          fmt::format("--set {}: diff checks no level, so it takes only keys such as diff.tolerance", assignment));
  }
  // The profile is not used, but reading it refuses a table whose name is misspelt.
  std::ignore = profile_of(options);
  const Policy policy = policy_of(options);
  const OutcomeSource before = outcomes_at(inputs[0]);
  const Comparison comparison = comparison_of(before, outcomes_at(inputs[1]), policy, OldRole::Sample);
  if (!options.out.empty()) write_comparison(options.out, comparison);
  fmt::print("{}", options.json ? diff_json(comparison) : diff_terminal(comparison));
  if (!options.out.empty() && !options.json)
    fmt::print("page: {}\n", printable((std::filesystem::path(options.out) / "diff.html").string()));
  if (comparison.verdict == Verdict::Pass) return ExitPass;
  return comparison.verdict == Verdict::Fail ? ExitFail : ExitInconclusive;
}

}  // namespace levelproof
