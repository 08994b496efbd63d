// Declares the writers for each format of a batch's summary.
#pragma once

#include <iosfwd>

#include "reports/batch/summary/summary.h"

namespace levelproof {

// By level, the folder that holds its level and full report, relative to the summary.
using KeptLevels = std::map<std::string, std::string>;

[[nodiscard]] std::string batch_json(const BatchSummary& summary);
[[nodiscard]] std::string batch_terminal(const BatchSummary& summary, const KeptLevels& kept);
// Under 1 MiB, for the page of a CI job.
[[nodiscard]] std::string batch_markdown(const BatchSummary& summary, const KeptLevels& kept);
// `nights` has the oldest first and this batch last, or is empty.
[[nodiscard]] std::string batch_html(const BatchSummary& summary, const KeptLevels& kept,
                                     const std::vector<Night>& nights);

// These grow with the batch, so they are written a level at a time.
void write_batch_junit(std::ostream& stream, const BatchSummary& summary, const OutcomeSource& source,
                       const Policy& policy);
void write_batch_csv(std::ostream& stream, const LevelTable& table);

}  // namespace levelproof
