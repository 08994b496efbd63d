// Checks a node hierarchy in which nodes can be instanced. Assimp expands instances recursively, so a cycle or an
// exponential expansion would hang it.
#pragma once

#include <vector>

namespace levelproof {

// `children` lists each node's children. Throws an InputError for a cycle, or if any node expands into a tree that is
// too deep or too large.
void require_expandable_hierarchy(const std::vector<std::vector<int>>& children);

}  // namespace levelproof
