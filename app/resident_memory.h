// The limits on resident memory. No allocation fails at these: the system kills the program, so it has to watch them.
#pragma once

#include <string>

namespace levelproof {

struct ResidentLimit {
  double megabytes;
  std::string source;  // such as "ulimit -m"
};

// The least of the machine's memory, the limits of the program's control groups, and `ulimit -m`.
[[nodiscard]] ResidentLimit resident_limit();
// What the program holds, without the files that it maps. It is 0 where the system has no /proc.
[[nodiscard]] double resident_megabytes();

}  // namespace levelproof
