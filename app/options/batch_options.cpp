// Defines the command-line options of `run`, `merge`, `worker` and `diff`, and the `--baseline` of `check`.
#include <CLI/CLI.hpp>

#include "app/options/command_line.h"

namespace levelproof {
namespace {

constexpr int max_workers = 1024;
constexpr int max_count = 1'000'000;
constexpr double max_memory_mb = 1e9;

template <typename Number>
void add_number(CLI::App& command, const char* name, Number& value, std::pair<Number, Number> range, const char* type,
                const char* help) {
  command.add_option(name, value, help)->check(CLI::Range(range.first, range.second).description(""))->type_name(type);
}

void add_source_options(CLI::App& command, BatchOptions& batch) {
  command.add_option("--gen", batch.generator, "A built-in generator")->type_name("KIND");
  command
      .add_option("--gen-cmd", batch.command,
                  "Your generator, run without a shell: 'CMD {seed} {out}', or 'CMD {first} {last} {dir}'")
      ->type_name("CMD");
  command.add_option("--levels", batch.levels, "Files to check")->type_name("FILE");
  command.add_option("--seeds", batch.seeds, "Ranges and seeds, such as 1..100,boss")->type_name("A..B");
  add_repeated(command, "--seed", batch.single_seeds, "TEXT", "One seed, taken as it is; may be repeated");
  command.add_option("--seeds-file", batch.seeds_file, "One seed on each line")->type_name("FILE");
  add_number(command, "--seeds-per-start", batch.seeds_per_start, {1, max_count}, "N",
             "The longest range that {first} and {last} may span (any)");
  command.add_option("--label", batch.label, "What was run, such as the generator's commit")->type_name("TEXT");
  command.add_flag("--twice", batch.twice, "Generate each level twice, and fail if the two differ");
  command.add_flag("--no-gates", batch.no_gates, "Ignore the settings' gates and waivers: any error fails");
}

void add_conclusion_options(CLI::App& command, Options& options) {
  BatchOptions& batch = options.batch;
  command.add_option("--out", options.out, "The batch's folder")->required()->type_name("DIR");
  command.add_flag("--overwrite", batch.overwrite, "Replace a batch that is already there");
  add_number(command, "--keep", batch.keep, {0, max_count}, "N", "Keep the level and report of so many failures (20)");
  command.add_option("--baseline", batch.baseline, "Fail only on what is new since this batch")->type_name("OLD");
  command.add_option("--history", batch.history, "Add the batch to this SQLite file, and chart the trends")
      ->type_name("FILE");
  command.add_option("--date", batch.date, "For the history and the waivers (today, in UTC)")->type_name("YYYY-MM-DD");
}

void add_executor_options(CLI::App& command, BatchOptions& batch) {
  add_number(command, "--workers", batch.workers, {1, max_workers}, "N", "Levels at a time (one for each thread)");
  add_number(command, "--timeout", batch.timeout_s, {shortest_timeout_s, longest_timeout_s}, "S",
             "For generating a level, and again for checking it (600)");
  add_number(command, "--memory", batch.memory_mb, {0.0, max_memory_mb}, "MB",
             "For each process; 0 for no limit (4096)");
  command.add_option("--shard", batch.shard, "Run only part I of N, counted from 0")->type_name("I/N");
  command.add_option("--executor", batch.executor, "Where the levels are run (local)")
      ->check(CLI::IsMember({"local", "slurm"}).description(""))
      ->type_name("local|slurm");
  add_number(command, "--shards", batch.shards, {1, max_count}, "N", "Slurm: tasks in the job array");
  add_repeated(command, "--sbatch", batch.sbatch_options, "OPTION", "Slurm: an option for sbatch; may be repeated");
  command.add_flag("--no-wait", batch.no_wait, "Slurm: submit the jobs, and return");
}

void add_date_option(CLI::App& command, Options& options) {
  command.add_option("--date", options.batch.date, "The day by which waivers expire (today, in UTC)")
      ->type_name("YYYY-MM-DD");
}

}  // namespace

void add_run_options(CLI::App& command, Options& options) {
  add_source_options(command, options.batch);
  add_conclusion_options(command, options);
  command.add_flag("--resume", options.batch.resume, "Go on with a batch that was cut short")->excludes("--overwrite");
  add_executor_options(command, options.batch);
  add_setting_options(command, options);
  add_choice_of_checks(command, options);
}

void add_merge_options(CLI::App& command, Options& options) {
  command.add_option("DIR", options.batch.inputs, "The shards' folders")->required()->type_name("");
  add_conclusion_options(command, options);
  command.add_option("--profile", options.profile, "Take gates and waivers from here, not from the shards")
      ->type_name("FILE");
  add_repeated(command, "--set", options.overrides, "KEY=VALUE", "Change one gate; may be repeated");
}

void add_worker_options(CLI::App& command, Options& options) {
  command.add_option("--out", options.out)->required();
  command.add_option("LEVEL", options.batch.inputs)->required();
}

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
  add_repeated(command, "--set", options.overrides, "KEY=VALUE",
               "Change one setting, such as diff.tolerance=0.02; may be repeated");
  add_date_option(command, options);
}

}  // namespace levelproof
