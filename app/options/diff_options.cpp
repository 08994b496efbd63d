// The options of `diff`, and `--baseline`, which `check`, `run` and `merge` take.
#include <CLI/CLI.hpp>

#include "app/options/command_line.h"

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

}  // namespace levelproof
