// The result of a level whose generator or check did not finish.
#pragma once

#include "app/batch/processes/process.h"
#include "app/options/batch_options.h"
#include "reports/batch/outcome.h"

namespace levelproof {

[[nodiscard]] LevelFinding process_finding(const std::string& code, const std::string& message);

// There is no level, which is a failure of the generator.
[[nodiscard]] LevelOutcome undelivered(const std::string& name, const std::string& code, const std::string& message);
[[nodiscard]] LevelOutcome generator_failure(const std::string& name, const ProcessResult& result,
                                             const BatchOptions& limits);
// There is a level, and nothing is known of it.
[[nodiscard]] LevelOutcome check_failure(const std::string& name, const ProcessResult& result,
                                         const BatchOptions& limits);

// Without the scratch folder's path, which differs between runs, and cut to its end.
[[nodiscard]] std::string without_folder(std::string text, const std::filesystem::path& folder);

// A full disk makes any generator fail, and no seed is to blame. Throws InputError if that may be what happened.
void require_disk_space(const std::filesystem::path& scratch, const ProcessResult& result);

}  // namespace levelproof
