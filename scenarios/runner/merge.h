// Adds what the checks found to the report.
#pragma once

#include "scenarios/shared/workspace.h"

namespace levelproof {

// Returns false if the check had nothing to work on. The last account of the report, if any, must be this check's.
bool add_result(const Level& level, CheckResult&& result, Report& report);

// Adds the rooms and the ground that the checks made along the way, for the pages to show. It makes nothing.
void add_shared_layers(const Workspace& workspace, Report& report);

}  // namespace levelproof
