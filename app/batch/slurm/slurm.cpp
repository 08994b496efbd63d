#include "app/batch/slurm/slurm.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <thread>

#include "app/batch/processes/arguments.h"
#include "app/batch/processes/process.h"
#include "app/batch/slurm/folder.h"
#include "app/batch/slurm/queue.h"
#include "app/batch/sources.h"
#include "app/files.h"
#include "core/text.h"

namespace levelproof {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

constexpr int max_shards_named = 10;

constexpr auto first_pause = 250ms;
constexpr auto longest_pause = 30'000ms;  // the controller serves a whole site
constexpr auto longest_silence = 15min;   // of the controller, which may be restarting
constexpr auto longest_file_delay = 60s;  // NFS caches that a file is absent for so long

struct SubmittedJobs {
  SlurmJob array{};
  SlurmJob merge{};
};

constexpr std::array<std::string_view, 6> run_flags{"--json",      "--no-gates", "--no-wait",
                                                    "--overwrite", "--resume",   "--twice"};
constexpr std::array<std::string_view, 10> not_for_shards{"--date",   "--executor",  "--history", "--json",
                                                          "--out",    "--overwrite", "--no-wait", "--resume",
                                                          "--sbatch", "--shards"};

// It reads the command line as CLI11 does: the word after an option is its value, whatever that looks like.
std::vector<std::string> arguments_for_shards(const std::vector<std::string>& arguments) {
  std::vector<std::string> kept;
  for (auto word = arguments.begin() + 2; word != arguments.end();) {
    const std::string name = word->substr(0, word->find('='));
    const bool lacks_value = name.size() > 2 && name.starts_with("--") && word->size() <= name.size() + 1 &&
                             std::ranges::find(run_flags, name) == run_flags.end();
    const auto next = word + (lacks_value && word + 1 != arguments.end() ? 2 : 1);
    if (std::ranges::find(not_for_shards, name) == not_for_shards.end()) kept.insert(kept.end(), word, next);
    word = next;
  }
  return kept;
}

// `name` is shell text. The code goes into a file, because not every cluster keeps accounts of ended jobs.
std::string script_around(const std::string& command, const SlurmLayout& layout, const std::string& name) {
  return fmt::format(R"(#!/bin/sh
# Written by `levelproof run --executor slurm`.
cd {} || exit {}
{}
code=$?
file={}/{}.exit
echo "$code" >"$file.part" && mv -f -- "$file.part" "$file"
exit "$code"
)",
                     shell_line({std::filesystem::current_path().string()}), static_cast<int>(ExitInconclusive),
                     command, shell_line({layout.job_folder().string()}), name);
}

// Adds `./` so that a folder named `-x` is not taken for an option.
std::string as_argument(const std::filesystem::path& path) {
  return (path.string().starts_with('-') ? "./" : "") + path.string();
}

// The script that runs the shard that $SLURM_ARRAY_TASK_ID names.
std::string shard_script(const Options& options, const SlurmLayout& layout) {
  const std::string task = R"("$SLURM_ARRAY_TASK_ID")";
  // Not every cluster binds a job to its CPUs, so the affinity mask may show the whole node. Workers follow threads.
  const char* threads = options.threads > 0 ? "" : R"( --threads "${SLURM_CPUS_ON_NODE:-1}")";
  const std::string command =
      fmt::format("{} run --shard {}/{} --resume --out {}/{}{} \\\n  {}", shell_line({own_program().string()}), task,
                  layout.shards, shell_line({layout.shard_folder(0).parent_path().string()}), task, threads,
                  shell_line(arguments_for_shards(options.batch.arguments)));
  return script_around(command, layout, "shard-" + task);
}

// The script that merges the shards. Its standard output goes to merge.out.
std::string merge_script(const Options& options, const SlurmLayout& layout) {
  const BatchOptions& batch = options.batch;
  std::vector<std::string> words{own_program().string(), "merge"};
  for (int shard = 0; shard < layout.shards; ++shard) words.push_back(as_argument(layout.shard_folder(shard)));
  // The batch's date is that of the submission, however long the jobs wait.
  words.insert(words.end(),
               {"--out", options.out, "--overwrite", "--keep", std::to_string(batch.keep), "--date", date_of(options)});
  if (!batch.baseline.empty()) words.insert(words.end(), {"--baseline", batch.baseline});
  if (!batch.history.empty()) words.insert(words.end(), {"--history", batch.history});
  if (options.json) words.emplace_back("--json");
  return script_around(shell_line(words) + " >" + shell_line({layout.job_file("merge.out").string()}), layout, "merge");
}

// sbatch takes the whole path of a log for a pattern, in which `%a` is the task's number.
std::string log_option(const SlurmLayout& layout, const std::string& pattern) {
  std::string option = "--output=";
  for (const char letter : fs::absolute(layout.job_folder()).string()) option.append(letter == '%' ? 2 : 1, letter);
  return option + '/' + pattern;
}

SlurmJob submit_script(const Options& options, const SlurmLayout& layout, const std::string& name,
                       const std::vector<std::string>& own_options) {
  std::vector<std::string> arguments{"--job-name=levelproof-" + name};
  arguments.insert(arguments.end(), options.batch.sbatch_options.begin(), options.batch.sbatch_options.end());
  arguments.insert(arguments.end(), own_options.begin(), own_options.end());
  arguments.push_back(fs::absolute(layout.job_file(name + ".sh")).string());
  return submit_job(arguments);
}

SubmittedJobs submit_jobs(const Options& options, const SlurmLayout& layout) {
  write_file(layout.job_file("shard.sh"), shard_script(options, layout));
  write_file(layout.job_file("merge.sh"), merge_script(options, layout));
  SubmittedJobs jobs;
  jobs.array = submit_script(options, layout, "shard",
                             {fmt::format("--array=0-{}", layout.shards - 1), log_option(layout, "shard-%a.log")});
  try {
    write_file(layout.job_file("shard.job"), parsable_text(jobs.array) + '\n');
    jobs.merge = submit_script(options, layout, "merge",
                               {"--dependency=afterany:" + jobs.array.number, log_option(layout, "merge.log")});
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}; the shards' job {} {}", error.what(), jobs.array.number,
                                 cancel_job(jobs.array) ? "was cancelled" : "could not be cancelled"));
  }
  write_file(layout.job_file("merge.job"), parsable_text(jobs.merge) + '\n');
  return jobs;
}

// Empty if the merge has not finished.
std::optional<int> merge_code_of(const SlurmLayout& layout) {
  const std::string text = layout.job_text("merge.exit");
  const std::optional<double> code = parse_number(text.substr(0, text.find('\n')));
  return code ? std::optional(static_cast<int>(*code)) : std::nullopt;
}

int shards_ended(const SlurmLayout& layout) {
  int count = 0;
  for (int shard = 0; shard < layout.shards; ++shard)
    count += path_exists(layout.job_file(fmt::format("shard-{}.exit", shard))) ? 1 : 0;
  return count;
}

// It never returns `Queued`.
QueueState wait_for_merge(const SlurmLayout& layout, const SlurmJob& merge) {
  auto last_answer = std::chrono::steady_clock::now();
  int ended = 0;
  for (auto pause = first_pause;; pause = std::min(pause * 9 / 8, longest_pause)) {
    std::this_thread::sleep_for(pause);
    const QueueState state = queue_state_of(merge);
    if (const int count = shards_ended(layout); count != ended) {
      ended = count;
      fmt::print(stderr, "levelproof: {} of {} ended\n", ended, counted(layout.shards, "shard"));
    }
    if (state == QueueState::Ended) return state;
    if (state == QueueState::Queued) last_answer = std::chrono::steady_clock::now();
    if (state == QueueState::NoAnswer && merge_code_of(layout)) return QueueState::Ended;
    if (std::chrono::steady_clock::now() - last_answer > longest_silence) return state;
  }
}

// The merge knows that levels are missing, and only the logs know why.
void name_broken_shards(const SlurmLayout& layout) {
  int named = 0;
  for (int shard = 0; shard < layout.shards && named < max_shards_named; ++shard) {
    if (path_exists(layout.shard_folder(shard) / "summary.json")) continue;
    const std::string log = fmt::format("shard-{}.log", shard);
    const std::string text = layout.job_text(log);
    const std::vector<std::string_view> lines = split(text, "\r\n");
    const std::string cause = lines.empty() ? "it was cancelled, or its node failed"
                                            : fmt::format("{} ends: {}", layout.job_file(log).string(), lines.back());
    fmt::print(stderr, "levelproof: shard {}/{} did not finish: {}\n", shard, layout.shards, printable(cause));
    ++named;
  }
}

ExitCode relay_merge(const SlurmLayout& layout, const SlurmJob& merge) {
  // A job that Slurm stopped says so in its log, and one that never started has none.
  const auto may_still_arrive = [&] {
    return path_exists(layout.job_file("merge.log")) &&
           layout.job_text("merge.log").find("slurmstepd") == std::string::npos;
  };
  for (auto waited = 0s; waited < longest_file_delay && !merge_code_of(layout) && may_still_arrive(); ++waited)
    std::this_thread::sleep_for(1s);
  name_broken_shards(layout);
  fmt::print(stderr, "{}", layout.job_text("merge.log"));
  const std::optional<int> code = merge_code_of(layout);
  if (code && *code >= ExitPass && *code <= ExitInternalFault) {
    fmt::print("{}", layout.job_text("merge.out"));
    return static_cast<ExitCode>(*code);
  }
  fmt::print(stderr,
             "levelproof: the merge, job {}, was cancelled or lost, so there is no verdict; go on with --resume\n",
             merge.number);
  return ExitInconclusive;
}

void print_jobs(const Options& options, const SlurmLayout& layout, const SubmittedJobs& jobs) {
  if (options.json) {
    fmt::print(R"({{"format": 1, "verdict": "inconclusive", "shards": {}, "array_job": {}, "merge_job": {}}})"
               "\n",
               layout.shards, jobs.array.number, jobs.merge.number);
  } else {
    fmt::print("array job {}\nmerge job {}\n", jobs.array.number, jobs.merge.number);
  }
}

}  // namespace

ExitCode run_on_slurm(const Options& options, const BatchPlan& plan) {
  if (const std::string out = fs::absolute(options.out).string(); out.find('\\') != std::string::npos)
    throw InputError(fmt::format("{}: Slurm cannot name a task's log in a path with a backslash", out));
  require_slurm(options.batch.sbatch_options);
  const SlurmLayout layout = prepare_slurm_folder(options, plan);
  const SubmittedJobs jobs = submit_jobs(options, layout);
  fmt::print(stderr,
             "levelproof: submitted {} in {}, with logs in {}; `scancel {} {}` stops them, and Ctrl-C does not\n",
             counted(std::ssize(plan.names), "level"), counted(layout.shards, "shard"),
             printable(layout.job_folder().string()), jobs.merge.number, jobs.array.number);
  if (options.batch.no_wait) {
    print_jobs(options, layout, jobs);
    return ExitInconclusive;  // nothing has been checked yet
  }
  if (wait_for_merge(layout, jobs.merge) == QueueState::Ended) return relay_merge(layout, jobs.merge);
  fmt::print(stderr, "levelproof: Slurm has not answered for {} minutes, so there is no verdict; the jobs may go on\n",
             longest_silence.count());
  return ExitInconclusive;
}

}  // namespace levelproof
