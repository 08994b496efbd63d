// Gives findings the names by which they are known from one run to the next.
#pragma once

#include "scenarios/shared/workspace.h"

namespace levelproof {

// Fills in each finding's fingerprint and hashes. No two get the same fingerprint.
void identify_findings(Workspace& workspace, Report& report);

[[nodiscard]] std::string surroundings_hash_at(const Level& level, const Vec3& position);

}  // namespace levelproof
