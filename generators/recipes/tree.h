// Grows tree models with a stochastic L-system.
#pragma once

#include "core/random.h"
#include "level/level.h"

namespace levelproof {

// Each `A` is a bud. A rewriting replaces it with a shoot `F` and two or three new buds in brackets, each of which is
// turned round the shoot (`/`) and bent away from it (`&`).
[[nodiscard]] std::string rewritten_tree(int rewritings, Random& random);

// The tree stands on the origin. Only its trunk blocks a character.
struct TreeModel {
  Shape trunk;
  Shape branches;
  Shape leaves;
};

// The same random stream gives the same tree at any number of rewritings. Fewer give fewer, larger tufts of leaves.
[[nodiscard]] TreeModel grow_tree(int rewritings, Random random);

}  // namespace levelproof
