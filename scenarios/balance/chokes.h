#pragma once

#include <vector>

#include "agents/bots/battlefield.h"
#include "scenarios/balance.h"

namespace levelproof {

// The narrows that many routes pass, the busiest first.
[[nodiscard]] std::vector<Choke> find_chokes(const Battlefield& field, Random random);

}  // namespace levelproof
