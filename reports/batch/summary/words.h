// Provides the phrases that all formats of a batch's summary share. Users' text in them is not yet escaped.
#pragma once

#include "reports/batch/summary/writers.h"

namespace levelproof {

// "2.1%".
[[nodiscard]] std::string percent_words(double share);

// "1000 levels: 979 passed, 20 failed, 1 crashed".
[[nodiscard]] std::string batch_tally(const BatchSummary& summary);

// "2.1% (21 of 1000; 95% interval 1.4% to 3.2%)".
[[nodiscard]] std::string failure_rate_words(const BatchSummary& summary);

// "20 of 1000 levels (2%), since 2026-03-01".
[[nodiscard]] std::string how_often(const BatchSummary& summary, const CauseGroup& cause);

// For the commonest assets: "SM_Pillar narrows an opening in 18 levels, such as 7".
[[nodiscard]] std::vector<std::string> asset_lines(const CauseGroup& cause);

// The lines that are not blank, without tabs. Of more than `most`, the first and the last are given.
[[nodiscard]] std::vector<std::string> error_lines(std::string_view standard_error, std::size_t most);

// What to open for a level, relative to the summary. Empty if it was not kept.
[[nodiscard]] std::string kept_file_of(const BatchSummary& summary, const KeptLevels& kept, const std::string& level);

}  // namespace levelproof
