// For formats whose nodes can be used more than once. Assimp copies them by recursion, and would never return.
#pragma once

#include <vector>

namespace levelproof {

// `children` lists those of each node. Throws an InputError for a cycle, and if the tree that any node unfolds into is
// too deep or too large.
void require_unfoldable(const std::vector<std::vector<int>>& children);

}  // namespace levelproof
