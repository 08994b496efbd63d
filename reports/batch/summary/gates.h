// Holds a batch against its policy's gates.
#pragma once

#include "reports/batch/summary/summary.h"

namespace levelproof {

// The failure rate's comes first. The summary has its counts, its table and its metrics.
[[nodiscard]] std::vector<GateResult> gates_of(const BatchSummary& summary, const Policy& policy);

// An incomplete batch is inconclusive, whatever the gates say of the levels that it has.
[[nodiscard]] Verdict verdict_of(const BatchSummary& summary);

}  // namespace levelproof
