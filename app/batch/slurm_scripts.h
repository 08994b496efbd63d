// The two shell scripts of a batch on Slurm, and where they leave their files.
#pragma once

#include <filesystem>

#include "app/options.h"

namespace levelproof {

struct SlurmLayout {
  std::filesystem::path out{};  // as the user gave it
  int shards = 0;

  [[nodiscard]] std::filesystem::path shard_folder(int shard) const { return out / "shards" / std::to_string(shard); }
  // For each script NAME: NAME.sh, its NAME.log, and NAME.exit with its exit code once it has one.
  [[nodiscard]] std::filesystem::path job_folder() const { return out / "slurm"; }
  [[nodiscard]] std::filesystem::path job_file(const std::string& name) const { return job_folder() / name; }
};

// Runs the shard that $SLURM_ARRAY_TASK_ID names, as `shard-I`.
[[nodiscard]] std::string shard_script(const Options& options, const SlurmLayout& layout);
// Its standard output goes to merge.out.
[[nodiscard]] std::string merge_script(const Options& options, const SlurmLayout& layout);

}  // namespace levelproof
