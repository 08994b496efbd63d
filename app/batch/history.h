// Keeps the SQLite database of `--history FILE`, with one record (a night) for each batch. A failure throws an
// InputError that names the file.
#pragma once

#include "reports/batch/summary/summary.h"

namespace levelproof {

// Checks that the file is a writable history, so that a run does not fail after hours of checking.
void require_history(const std::filesystem::path& file);

// Adds the batch to the nights of its `series`, in place of an earlier record of the same `batch_id`. Returns the
// nights of that series up to this one, the oldest first, and fills in since when each cause has been seen.
[[nodiscard]] std::vector<Night> record_night(const std::filesystem::path& file, const std::string& series,
                                              const std::string& batch_id, const std::string& date,
                                              BatchSummary& summary);

}  // namespace levelproof
