// Implements `run`, which checks a batch of levels, and the internal command `worker`.
#include <fmt/core.h>

#include "app/batch/conclusion.h"
#include "app/batch/processes/runner.h"
#include "app/batch/processes/worker.h"
#include "app/batch/slurm/slurm.h"
#include "app/batch/sources.h"
#include "app/commands/commands.h"
#include "core/clock.h"
#include "core/text.h"

namespace levelproof {
namespace {

void refuse_misplaced_options(const BatchOptions& batch, const BatchPlan& plan) {
  if (plan.shards > 1 && !batch.history.empty())
    throw InputError("--history is for a whole batch; give it to `merge`, not to a shard");
  if (batch.executor == "slurm" && !batch.shard.empty())
    throw InputError("--executor slurm makes its own shards; say how many with --shards");
  if (batch.executor != "slurm" && (batch.shards > 0 || !batch.sbatch_options.empty() || batch.no_wait))
    throw InputError("--shards, --sbatch and --no-wait are for --executor slurm; one shard is --shard I/N");
}

}  // namespace

ExitCode run_batch(const Options& options) {
  const auto start = Clock::now();
  BatchPlan plan = plan_of(options);
  refuse_misplaced_options(options.batch, plan);
  require_conclusion_inputs(options);
  if (options.batch.executor == "slurm") return run_on_slurm(options, plan);

  const Policy policy = policy_of(options);
  const BatchStore store(options.out, std::move(plan), options.batch);
  FailureKeeper keeper(store, policy, options.batch);
  if (const std::string reason = run_levels(store, options, policy, keeper); !reason.empty()) {
    fmt::print(stderr, "levelproof: the batch is not finished: {}\nlevelproof: --resume goes on from here\n",
               printable(reason));
    return ExitInconclusive;
  }
  BatchSummary summary = summary_of(outcomes_in(store.folder(), store.plan()), policy);
  summary.timing["wall_s"] = seconds_since(start);
  return conclude(store, std::move(summary), keeper.folders(), policy, options);
}

ExitCode run_worker(const Options& options) {
  check_level_in(options.out, options.batch.inputs);
  return ExitPass;
}

}  // namespace levelproof
