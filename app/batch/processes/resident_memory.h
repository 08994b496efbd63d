#pragma once

#include <map>

namespace levelproof {

// The resident memory of each process group, by its leader's ID. Empty where the system has no /proc.
// A limit on address space would be simpler, but engines and runtimes reserve far more of it than they use.
[[nodiscard]] std::map<int, double> resident_mb_by_group();

}  // namespace levelproof
