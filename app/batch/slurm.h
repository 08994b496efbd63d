// `run --executor slurm`: a job array of shards, and a merge that depends on it.
#pragma once

#include "app/options.h"

namespace levelproof {

// The options have been checked, and the batch has so many `levels`. Throws InputError.
[[nodiscard]] ExitCode run_on_slurm(const Options& options, int levels);

}  // namespace levelproof
