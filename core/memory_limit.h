// Says which limit a run has met when an allocation fails.
#pragma once

#include <string>

namespace levelproof {

// Such as "it ran out of memory at the limit of 500 MB (ulimit -v); raise that, or use fewer threads".
[[nodiscard]] std::string out_of_memory_text();

}  // namespace levelproof
