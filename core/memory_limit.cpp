#include "core/memory_limit.h"

#include <fmt/core.h>
#include <sys/resource.h>
#include <unistd.h>

namespace levelproof {

OutOfMemoryText out_of_memory_text() {
  OutOfMemoryText text{};
  constexpr rlim_t megabyte = rlim_t{1} << 20U;
  rlimit space{RLIM_INFINITY, RLIM_INFINITY};
  rlimit data = space;
  getrlimit(RLIMIT_AS, &space);
  getrlimit(RLIMIT_DATA, &data);
  const rlim_t limit = std::min(space.rlim_cur, data.rlim_cur);
  if (limit != RLIM_INFINITY) {
    fmt::format_to_n(text.data(), text.size() - 1,
                     "it ran out of memory at the limit of {} MB (ulimit -{}); raise that, or use fewer threads",
                     limit / megabyte, limit == space.rlim_cur ? 'v' : 'd');
    return text;
  }
  const auto installed = static_cast<rlim_t>(sysconf(_SC_PHYS_PAGES)) * static_cast<rlim_t>(sysconf(_SC_PAGESIZE));
  fmt::format_to_n(text.data(), text.size() - 1,
                   "it ran out of memory on a machine with {} MB; free some, or use fewer threads",
                   installed / megabyte);
  return text;
}

}  // namespace levelproof
