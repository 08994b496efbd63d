// The end of `run` and of `merge`: the summary, the history, the baseline and the exit code.
#pragma once

#include "app/batch/keeper.h"

namespace levelproof {

// Throws InputError now for a baseline or a history that could not be used at the end.
void require_conclusion_inputs(const Options& options);

// `summary` is of the store's levels.
[[nodiscard]] ExitCode conclude(const BatchStore& store, BatchSummary summary, const KeptLevels& kept,
                                const Policy& policy, const Options& options);

}  // namespace levelproof
