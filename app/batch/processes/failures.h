// Builds the result of a level whose generator or check crashed, timed out or ran out of memory.
#pragma once

#include "app/batch/processes/process.h"
#include "app/options/options.h"
#include "reports/batch/outcome.h"

namespace levelproof {

[[nodiscard]] LevelFinding process_finding(const std::string& code, const std::string& message);

// The outcome when the generator delivered no usable level, which counts as a failure.
[[nodiscard]] LevelOutcome undelivered_outcome(const std::string& name, const std::string& code,
                                               const std::string& message);
[[nodiscard]] LevelOutcome generator_failure(const std::string& name, const ProcessResult& result,
                                             const BatchOptions& limits);
// The outcome when the level exists but its check did not finish, which leaves it undecided.
[[nodiscard]] LevelOutcome check_failure(const std::string& name, const ProcessResult& result,
                                         const BatchOptions& limits);

// Replaces the scratch folder's path, which differs between runs, with `{dir}`, and keeps only the end of a long text.
[[nodiscard]] std::string without_folder(std::string text, const std::filesystem::path& folder);

// A full disk makes any generator fail, and no seed is to blame. Throws InputError if that may be what happened.
void require_disk_space(const std::filesystem::path& scratch, const ProcessResult& result);

}  // namespace levelproof
