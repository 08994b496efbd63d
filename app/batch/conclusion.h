// Finishes `run` and `merge` with the history, the baseline comparison, the summary files and the exit code.
#pragma once

#include "app/batch/keeper.h"

namespace levelproof {

// Throws InputError before the batch starts if the baseline or the history could not be used at its end.
void require_conclusion_inputs(const Options& options);

// `summary` is of the store's levels.
[[nodiscard]] ExitCode conclude(const BatchStore& store, BatchSummary summary, const KeptLevels& kept,
                                const Policy& policy, const Options& options);

}  // namespace levelproof
