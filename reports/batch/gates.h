// Holds a batch against its policy's gates.
#pragma once

#include "reports/batch/summary.h"

namespace levelproof {

// The failure rate's comes first. The summary has its counts, its table and its metrics.
[[nodiscard]] std::vector<GateResult> gates_of(const BatchSummary& summary, const Policy& policy);

// Of the gates, the missing levels and the problems.
[[nodiscard]] Verdict verdict_of(const BatchSummary& summary);

}  // namespace levelproof
