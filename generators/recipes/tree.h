// Trees that are grown by a stochastic L-system.
#pragma once

#include "core/random.h"
#include "level/level.h"

namespace levelproof {

// Each `A` is a bud. A rewriting replaces it with a shoot `F` and two or three new buds in brackets, each of which is
// turned round the shoot (`/`) and bent away from it (`&`).
[[nodiscard]] std::string rewritten_tree(int rewritings, Random& random);

// It stands on the origin. Only the trunk is in a walker's way.
struct TreeModel {
  Shape trunk;
  Shape branches;
  Shape leaves;
};

// The same stream gives the same tree at any number of rewritings, with fewer and larger tufts for fewer.
[[nodiscard]] TreeModel grow_tree(int rewritings, Random random);

}  // namespace levelproof
