// Builds the JSON that summary.html shows, which web/types.d.ts describes. It is not a stored format. Its size stops
// growing with the batch after some thousands of levels.
#pragma once

#include "reports/batch/summary/writers.h"

namespace levelproof {

[[nodiscard]] std::string summary_page_data(const BatchSummary& summary, const KeptLevels& kept,
                                            const std::vector<Night>& nights);

}  // namespace levelproof
