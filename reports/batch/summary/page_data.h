#pragma once

#include "reports/batch/summary/writers.h"

namespace levelproof {

// The JSON that summary.html shows, which web/types.d.ts describes. It is no stored format. Its size does not grow
// with the batch past some thousands of levels.
[[nodiscard]] std::string summary_page_data(const BatchSummary& summary, const KeptLevels& kept,
                                            const std::vector<Night>& nights);

}  // namespace levelproof
