#include "app/batch/slurm/scripts.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "app/batch/processes/arguments.h"
#include "app/batch/processes/process.h"
#include "app/batch/sources.h"

namespace levelproof {
namespace {

constexpr std::array<std::string_view, 6> flags_of_run{"--json",      "--no-gates", "--no-wait",
                                                       "--overwrite", "--resume",   "--twice"};
constexpr std::array<std::string_view, 11> not_for_shards{"--baseline", "--date",   "--executor",  "--history",
                                                          "--json",     "--out",    "--overwrite", "--no-wait",
                                                          "--resume",   "--sbatch", "--shards"};

// It reads the command line as CLI11 does: the word after an option is its value, whatever that looks like.
std::vector<std::string> arguments_for_shards(const std::vector<std::string>& arguments) {
  std::vector<std::string> kept;
  for (auto word = arguments.begin() + 2; word != arguments.end();) {
    const std::string name = word->substr(0, word->find('='));
    const bool lacks_value = name.size() > 2 && name.starts_with("--") && word->size() <= name.size() + 1 &&
                             std::ranges::find(flags_of_run, name) == flags_of_run.end();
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

// So that a folder named `-x` is no option.
std::string as_argument(const std::filesystem::path& path) {
  return (path.string().starts_with('-') ? "./" : "") + path.string();
}

}  // namespace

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

std::string merge_script(const Options& options, const SlurmLayout& layout) {
  const BatchOptions& batch = options.batch;
  std::vector<std::string> words{own_program().string(), "merge"};
  for (int shard = 0; shard < layout.shards; ++shard) words.push_back(as_argument(layout.shard_folder(shard)));
  // The night is that of the submission, however long the jobs wait.
  words.insert(words.end(),
               {"--out", options.out, "--overwrite", "--keep", std::to_string(batch.keep), "--date", date_of(options)});
  if (!batch.baseline.empty()) words.insert(words.end(), {"--baseline", batch.baseline});
  if (!batch.history.empty()) words.insert(words.end(), {"--history", batch.history});
  if (options.json) words.emplace_back("--json");
  return script_around(shell_line(words) + " >" + shell_line({layout.job_file("merge.out").string()}), layout, "merge");
}

}  // namespace levelproof
