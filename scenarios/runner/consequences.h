// Joins the findings of different checks and codes that have one root cause, and says in each message what follows from
// it.
#pragma once

#include "scenarios/report.h"

namespace levelproof {

// One obstacle may stop the player and creatures, the void shows through a hole that the player falls into, and a door
// that waits for a lever that is not there cuts off what lies behind it. The checks keep their verdicts.
void join_consequences(const Level& level, std::vector<Finding>& findings);

// It comes after the state hashes are taken.
void tell_consequences(std::vector<Finding>& findings);

}  // namespace levelproof
