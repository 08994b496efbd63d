#include "app/batch/slurm/folder.h"

#include <fmt/core.h>

#include <algorithm>

#include "app/batch/slurm/queue.h"
#include "app/batch/store.h"
#include "app/files.h"
#include "app/outputs/command_outputs.h"
#include "core/text.h"

namespace levelproof {
namespace {

namespace fs = std::filesystem;

constexpr int levels_per_shard = 50;
constexpr int max_default_shards = 100;  // well under Slurm's default MaxArraySize of 1001
constexpr std::array job_files{"shard.job", "merge.job", "merge.log", "merge.out", "merge.exit"};

void refuse_queued_jobs(const SlurmLayout& layout) {
  for (const char* name : {"shard.job", "merge.job"}) {
    const SlurmJob job = job_in(layout.job_text(name));
    if (!job.number.empty() && queue_state_of(job) == QueueState::Queued) {
      throw InputError(fmt::format("{0}: Slurm's job {1} still works on this folder; wait for it, or run `scancel {1}`",
                                   layout.out.string(), job.number));
    }
  }
}

bool has_results(const fs::path& folder) {
  std::error_code ignored;
  return holds_batch(folder) && fs::directory_iterator(folder / "results", ignored) != fs::directory_iterator();
}

bool has_any_results(const SlurmLayout& earlier) {
  for (int shard = 0; shard < earlier.shards; ++shard) {
    if (has_results(earlier.shard_folder(shard))) return true;
  }
  return has_results(earlier.out);
}

int shards_wanted(const BatchOptions& batch, int levels, const SlurmLayout& earlier) {
  const int asked = std::min(batch.shards, levels);
  if (!batch.resume)
    return asked > 0 ? asked : std::min((levels + levels_per_shard - 1) / levels_per_shard, max_default_shards);
  if (earlier.shards == 0) {
    throw InputError(fmt::format("{}: the batch was not started on Slurm; resume it without --executor, or --overwrite",
                                 earlier.out.string()));
  }
  if (asked > 0 && asked != earlier.shards) {
    throw InputError(fmt::format("{}: the batch was started with {}, and cannot be resumed with {}",
                                 earlier.out.string(), counted(earlier.shards, "shard"), asked));
  }
  return earlier.shards;
}

void refuse_foreign_job_files(const SlurmLayout& layout) {
  constexpr Signature script{"#!/bin/sh\n# Written by `levelproof"};
  constexpr Signature any{.is_weak = true};
  Outputs outputs{layout.job_folder(),
                  {{"shard.sh", script}, {"merge.sh", script}, {"shard-", any, ".log"}, {"shard-", any, ".exit"}}};
  for (const char* name : job_files) outputs.files.push_back({name, any});
  outputs.require_replaceable();
}

// Files are removed by name, since the folder may hold the user's own files too.
void remove_job_files(const SlurmLayout& earlier) {
  for (const char* name : job_files) remove_entry(earlier.job_file(name));
  for (int shard = 0; shard < earlier.shards; ++shard) {
    for (const char* ending : {"log", "exit"})
      remove_entry(earlier.job_file(fmt::format("shard-{}.{}", shard, ending)));
  }
}

}  // namespace

std::string SlurmLayout::job_text(const std::string& name) const {
  const fs::path file = job_file(name);
  return path_exists(file) ? with_error_context(file.string(), [&] { return read_bytes(file); }) : "";
}

SlurmLayout prepare_slurm_folder(const Options& options, BatchPlan plan) {
  SlurmLayout earlier{options.out};
  refuse_foreign_job_files(earlier);
  refuse_queued_jobs(earlier);
  if (holds_batch(earlier.shard_folder(0))) earlier.shards = load_plan(earlier.shard_folder(0)).shards;
  BatchOptions batch = options.batch;
  // A folder without results, as after a refused submission, is overwritten without asking.
  if (!has_any_results(earlier)) {
    batch.resume = false;
    batch.overwrite = true;
  }
  if (!batch.resume && !batch.overwrite) {
    throw InputError(fmt::format(
        "{}: it already holds a batch; add --resume to go on with it, or --overwrite to start again", options.out));
  }

  SlurmLayout layout{options.out, shards_wanted(batch, static_cast<int>(plan.names.size()), earlier)};
  const BatchStore whole(layout.out, plan, batch);
  plan.shards = layout.shards;
  for (plan.shard = 0; plan.shard < layout.shards; ++plan.shard) {
    static_cast<void>(BatchStore(layout.shard_folder(plan.shard), plan, batch));
    Options of_shard;
    of_shard.out = layout.shard_folder(plan.shard).string();
    static_cast<void>(batch_outputs(of_shard).set_aside());
  }
  for (int shard = layout.shards; shard < earlier.shards; ++shard) {
    if (holds_batch(earlier.shard_folder(shard))) remove_entry(earlier.shard_folder(shard));
  }
  remove_job_files(earlier);
  make_folder(layout.job_folder());
  return layout;
}

}  // namespace levelproof
