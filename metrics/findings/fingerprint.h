// Computes the parts of a fingerprint, which identifies a finding across runs, and the hash of its exact state.
#pragma once

#include "metrics/finding.h"

namespace levelproof {

// Two causes that lie this close together are one obstacle.
inline constexpr double same_obstacle_m = 1;

// They are of one kind, and lie at one place or before the same ground.
[[nodiscard]] bool is_same_obstacle(const Cause& a, const Cause& b);

// The indices of the 2 m cell that contains the position, as text.
[[nodiscard]] std::string coarse_position(const Vec3& position);
[[nodiscard]] Vec3 middle_of_cell(const Vec3& position);

// A node's name without the parts that depend on other nodes: the path and `#N` of a repeated name, and the number of
// an unnamed node. A pair of rooms, `a / b`, is sorted by name.
[[nodiscard]] std::string stable_name(std::string_view name);

// Sixteen hex digits from its exact position, its cause, the figures in its message, and every state of its bodies.
[[nodiscard]] std::string state_hash_of(const Finding& finding);

}  // namespace levelproof
