// The two shell scripts of a batch on Slurm.
#pragma once

#include "app/batch/slurm/folder.h"

namespace levelproof {

// Runs the shard that $SLURM_ARRAY_TASK_ID names, as `shard-I`.
[[nodiscard]] std::string shard_script(const Options& options, const SlurmLayout& layout);
// Its standard output goes to merge.out.
[[nodiscard]] std::string merge_script(const Options& options, const SlurmLayout& layout);

}  // namespace levelproof
