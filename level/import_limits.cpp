#include "level/import_limits.h"

#include <fmt/core.h>

#include "level/input_error.h"

namespace levelproof {

void require_within(const ImportLimit& limit, double count) {
  if (count <= limit.most) return;
  throw InputError(fmt::format("it has at least {:.0f} {}, and the limit is {:.0f}", count, limit.what, limit.most));
}

void SceneCost::add(const SceneCost& more, double copies) {
  require_within(instance_limit, instances += more.instances * copies);
  require_within(triangle_limit, triangles += more.triangles * copies);
  require_within(vertex_limit, vertices += more.vertices * copies);
}

}  // namespace levelproof
