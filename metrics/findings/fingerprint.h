// The parts of a fingerprint, and the hash that tells whether a finding is exactly what it was.
#pragma once

#include "metrics/finding.h"

namespace levelproof {

// The 2 m cell that holds it.
[[nodiscard]] std::string coarse_position(const Vec3& position);
[[nodiscard]] Vec3 middle_of_cell(const Vec3& position);

// A node's name without what other nodes decide: the path and `#N` of one that repeats, the number of one with none.
// Two rooms, as `a / b`, come in the order of their names.
[[nodiscard]] std::string lasting_name(std::string_view name);

// Sixteen hex digits from its exact place, its cause, the figures in its message, and every state of its bodies.
[[nodiscard]] std::string state_hash_of(const Finding& finding);

}  // namespace levelproof
