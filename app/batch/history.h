// The nights of `--history FILE`, in SQLite. All throw an InputError that names the file.
#pragma once

#include "reports/batch/summary/summary.h"

namespace levelproof {

// Fails now if the file is no history or cannot be written, and not after hours of checking.
void require_history(const std::filesystem::path& file);

// Adds the batch to the nights of its `series`, in place of an earlier record of the same `batch_id`. Returns the
// nights of that series up to this one, the oldest first, and fills in since when each cause has been seen.
[[nodiscard]] std::vector<Night> record_night(const std::filesystem::path& file, const std::string& series,
                                              const std::string& batch_id, const std::string& date,
                                              BatchSummary& summary);

}  // namespace levelproof
