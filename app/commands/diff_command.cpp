#include <fmt/core.h>

#include <CLI/CLI.hpp>

#include "app/batch/baseline.h"
#include "app/batch/sources.h"
#include "app/commands/commands.h"
#include "core/text.h"
#include "reports/batch/diff/writers.h"

namespace levelproof {
namespace {

void add_date_option(CLI::App& command, Options& options) {
  command.add_option("--date", options.batch.date, "The day by which waivers expire (today, in UTC)")
      ->type_name("YYYY-MM-DD");
}

}  // namespace

void add_baseline_options(CLI::App& command, Options& options) {
  command.add_option("--baseline", options.batch.baseline, "Fail only on what is new since this report or batch")
      ->type_name("OLD");
  add_date_option(command, options);
}

void add_diff_options(CLI::App& command, Options& options) {
  command
      .add_option("RESULTS", options.batch.inputs,
                  "OLD, then NEW: each a batch's folder, or a report.json or its folder")
      ->type_name("");
  command.add_option("--out", options.out, "Write diff.json, diff.md and diff.html here")->type_name("DIR");
  command
      .add_option("--profile", options.profile,
                  "Settings in TOML, or `default`; without it, ./levelproof.toml if there is one")
      ->type_name("NAME|FILE");
  command.add_option("--set", options.overrides, "Change one setting, such as diff.tolerance=0.02; may be repeated")
      ->type_name("KEY=VALUE")
      ->allow_extra_args(false);
  add_date_option(command, options);
}

ExitCode run_diff(const Options& options) {
  const std::vector<std::string>& inputs = options.batch.inputs;
  if (inputs.size() != 2) throw InputError("diff takes OLD and NEW: two batches, or two reports (see --help)");
  for (const std::string& assignment : options.overrides) {
    if (!is_policy_setting(assignment))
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
