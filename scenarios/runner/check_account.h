#pragma once

#include "scenarios/check.h"

namespace levelproof {

// For a check that has just run, and has added the doubts from `first_doubt` on.
[[nodiscard]] CheckAccount account_of(const Check& check, const Report& report, int first_doubt);

// Keeps what the checks built along the way, and the pages can show. It builds nothing.
void keep_shared_layers(const Workspace& workspace, Report& report);

}  // namespace levelproof
