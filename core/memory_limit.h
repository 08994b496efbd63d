// Says which limit a run has met when an allocation fails.
#pragma once

#include <array>

namespace levelproof {

// It ends with a zero, and takes no memory from the heap.
using OutOfMemoryText = std::array<char, 128>;

// Such as "it ran out of memory at the limit of 500 MB (ulimit -v); raise that, or use fewer threads".
[[nodiscard]] OutOfMemoryText out_of_memory_text();

}  // namespace levelproof
