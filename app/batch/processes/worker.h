// Implements the worker process, which checks one level of a batch and talks to its parent through files.
#pragma once

#include "app/batch/keeper.h"

namespace levelproof {

struct WorkerJob {
  std::string settings{};  // see settings_json()
  std::string policy{};
  std::string today{};
  std::string name{};
  int level = 0;
  int threads = 1;
  KeepRule keep{};
  std::string kept_folder{};  // where its report will lie, if it is kept
};

// In the worker's folder.
inline constexpr const char* job_file = "job.json";
inline constexpr const char* outcome_file = "outcome.json";  // there from the moment that the level is loaded
inline constexpr const char* done_file = "done";             // the outcome is final
inline constexpr const char* to_keep_folder = "keep";

[[nodiscard]] std::string job_json(const WorkerJob& job);

// `levels` has a file or gen:KIND:SEED, and with --twice a second one that should be the same. It throws InputError
// only for what is no fault of the level, such as a full disk.
void check_level_in(const std::filesystem::path& folder, const std::vector<std::string>& levels);

}  // namespace levelproof
