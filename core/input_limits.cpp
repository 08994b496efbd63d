#include "core/input_limits.h"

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

// The parser's own callback could count too, but takes quadratic time over a long list.
void require_shallow_json(const ImportLimit& limit, std::string_view text) {
  int depth = 0;
  bool is_in_text = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char letter = text[at];
    if (letter == '"') is_in_text = !is_in_text;
    if (is_in_text) {
      if (letter == '\\') ++at;
    } else if (letter == '[' || letter == '{') {
      require_within(limit, ++depth);
    } else if (letter == ']' || letter == '}') {
      depth = std::max(0, depth - 1);
    }
  }
}

}  // namespace levelproof
