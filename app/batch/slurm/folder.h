// Prepares the folder of a batch on Slurm. It holds the merged batch, and the subfolders `shards` and `slurm`.
#pragma once

#include <filesystem>

#include "app/batch/plan.h"

namespace levelproof {

struct SlurmLayout {
  std::filesystem::path out{};  // as the user gave it
  int shards = 0;

  [[nodiscard]] std::filesystem::path shard_folder(int shard) const { return out / "shards" / std::to_string(shard); }
  // For each script NAME: NAME.sh, the number of its job in NAME.job, its NAME.log, and at its end NAME.exit.
  [[nodiscard]] std::filesystem::path job_folder() const { return out / "slurm"; }
  [[nodiscard]] std::filesystem::path job_file(const std::string& name) const { return job_folder() / name; }
  // Empty if the file is not there.
  [[nodiscard]] std::string job_text(const std::string& name) const;
};

// Starts or resumes the batch and each of its shards, so that changed settings are refused here and not on the nodes,
// and no earlier verdict can be taken for this one. Throws InputError.
[[nodiscard]] SlurmLayout prepare_slurm_folder(const Options& options, BatchPlan plan);

}  // namespace levelproof
