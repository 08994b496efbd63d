#include "app/batch/slurm/queue.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "app/batch/processes/process.h"
#include "core/text.h"

namespace levelproof {
namespace {

struct ReservedSbatchOption {
  std::string_view name;
  std::string_view letter;
};

constexpr std::array<ReservedSbatchOption, 8> reserved_options{{{"--array", "-a"},
                                                                {"--chdir", "-D"},
                                                                {"--error", "-e"},
                                                                {"--output", "-o"},
                                                                {"--quiet", "-Q"},
                                                                {"--test-only", ""},
                                                                {"--wait", "-W"},
                                                                {"--wrap", ""}}};

constexpr std::array<std::string_view, 9> final_states{"BOOT_FAIL", "CANCELLED",     "COMPLETED", "DEADLINE", "FAILED",
                                                       "NODE_FAIL", "OUT_OF_MEMORY", "PREEMPTED", "TIMEOUT"};

void require_usable(const std::string& option) {
  if (!option.starts_with('-'))
    throw InputError(fmt::format("--sbatch {}: expected one whole option, as in --sbatch=--partition=night", option));
  for (const auto& [name, letter] : reserved_options) {
    if (option.substr(0, option.find('=')) == name || (!letter.empty() && option.starts_with(letter)))
      throw InputError(
          fmt::format("--sbatch {}: levelproof submits and follows its jobs, so leave out {}", option, name));
  }
}

ProgramOutput ask_about(const SlurmJob& job, std::vector<std::string> arguments) {
  if (!job.cluster.empty()) arguments.push_back("--clusters=" + job.cluster);
  return output_of(arguments);
}

}  // namespace

void require_slurm(const std::vector<std::string>& sbatch_options) {
  for (const std::string& option : sbatch_options) require_usable(option);
  for (const char* program : {"sbatch", "squeue", "scancel"}) {
    try {
      static_cast<void>(output_of({program, "--version"}));
    } catch (const InputError&) {
      throw InputError(
          fmt::format("--executor slurm: there is no {} on the PATH; run this on the cluster's login node", program));
    }
  }
}

// A site's wrapper may print lines of its own around it.
SlurmJob job_in(const std::string& text) {
  SlurmJob job;
  for (const std::string_view line : split(text, "\r\n")) {
    const std::vector<std::string_view> parts = split(line, ";");
    if (!parts.empty() && parts[0].find_first_not_of("0123456789") == std::string_view::npos)
      job = {std::string(parts[0]), std::string(parts.size() > 1 ? parts[1] : "")};
  }
  return job;
}

std::string parsable_text(const SlurmJob& job) { return job.number + (job.cluster.empty() ? "" : ";") + job.cluster; }

SlurmJob submit_job(const std::vector<std::string>& sbatch_arguments) {
  std::vector<std::string> arguments{"sbatch", "--parsable"};
  arguments.insert(arguments.end(), sbatch_arguments.begin(), sbatch_arguments.end());
  const ProgramOutput output = output_of(arguments);
  SlurmJob job = job_in(output.standard_output);
  if (output.code == 0 && !job.number.empty()) return job;
  const std::string words = output.standard_error + output.standard_output;
  throw InputError(
      fmt::format("{}: Slurm did not take the job: {}", arguments.back(), fmt::join(split(words, "\r\n"), "; ")));
}

QueueState queue_state_of(const SlurmJob& job) {
  const ProgramOutput output =
      ask_about(job, {"squeue", "--noheader", "--all", "--states=all", "--format=%T", "--jobs=" + job.number});
  // Slurm forgets a job some minutes after its end.
  if (output.code != 0)
    return output.standard_error.find("Invalid job id") == std::string::npos ? QueueState::NoAnswer : QueueState::Ended;
  const auto is_final = [](std::string_view line) {
    return line.starts_with("CLUSTER:") || std::ranges::find(final_states, line) != final_states.end();
  };
  return std::ranges::all_of(split(output.standard_output, "\r\n"), is_final) ? QueueState::Ended : QueueState::Queued;
}

bool cancel_job(const SlurmJob& job) { return ask_about(job, {"scancel", job.number}).code == 0; }

}  // namespace levelproof
