// Wraps Slurm's commands sbatch, squeue and scancel.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace levelproof {

struct SlurmJob {
  std::string number{};
  std::string cluster{};  // empty unless sbatch was told to use another one
};

enum class QueueState : std::uint8_t { Queued, Ended, NoAnswer };

// Throws InputError unless the commands are installed, and the user's options leave ours alone.
void require_slurm(const std::vector<std::string>& sbatch_options);

// From what `sbatch --parsable` prints. The number is empty if the text has none.
[[nodiscard]] SlurmJob job_in(const std::string& text);
[[nodiscard]] std::string parsable_text(const SlurmJob& job);

// Throws InputError, with sbatch's own words.
[[nodiscard]] SlurmJob submit_job(const std::vector<std::string>& sbatch_arguments);
// `Queued` while any task of it waits or runs.
[[nodiscard]] QueueState queue_state_of(const SlurmJob& job);
[[nodiscard]] bool cancel_job(const SlurmJob& job);

}  // namespace levelproof
