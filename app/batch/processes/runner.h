// Generates and checks the levels of a batch, each in a child process so that a crash affects only that level.
#pragma once

#include "app/batch/keeper.h"

namespace levelproof {

// Levels that have a result are left alone. Returns why it had to stop early; empty if it did not.
// Throws InputError if the generator cannot be started.
[[nodiscard]] std::string run_levels(const BatchStore& store, const Options& options, const Policy& policy,
                                     FailureKeeper& keeper);

}  // namespace levelproof
