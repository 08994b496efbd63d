// Implements `run --executor slurm`, which submits a job array of shards and a merge job that depends on it.
#pragma once

#include "app/batch/plan.h"

namespace levelproof {

// The options have been checked. Throws InputError.
[[nodiscard]] ExitCode run_on_slurm(const Options& options, const BatchPlan& plan);

}  // namespace levelproof
