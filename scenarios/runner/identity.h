// Gives findings the fingerprints and hashes that identify them from one run to the next.
#pragma once

#include "scenarios/shared/workspace.h"

namespace levelproof {

// No two findings get the same fingerprint.
void identify_findings(Workspace& workspace, Report& report);

[[nodiscard]] std::string surroundings_hash_at(const Level& level, const Vec3& position);

}  // namespace levelproof
