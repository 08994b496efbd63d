#include "level/import_limits.h"

#include <fmt/core.h>

#include "level/input_error.h"

namespace levelproof {

void require_within(const ImportLimit& limit, double count) {
  if (count <= limit.most) return;
  throw InputError(fmt::format("it has {:.0f} {}, and the limit is {:.0f}", count, limit.what, limit.most));
}

}  // namespace levelproof
