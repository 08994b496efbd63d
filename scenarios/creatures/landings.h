// Tests that a flying player finds somewhere to land, wherever it flies. It is part of the `creatures` check.
#pragma once

#include "scenarios/shared/workspace.h"

namespace levelproof {

// Adds `no-landing` warnings and the metrics of landing. It does nothing unless the player flies.
void check_landings(Workspace& workspace, CheckResult& output);

}  // namespace levelproof
