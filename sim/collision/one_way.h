// One-way platforms. Only their tops exist, and those carry the body as a solid plane would, up to their own height.
#pragma once

#include <optional>

#include "sim/collision/footing.h"

namespace levelproof {

// The faces that feet can come down on.
[[nodiscard]] Shape tops_of(const Shape& platform);

// The height at which the top would carry the feet there. `leeway` adds to how far beyond its rim they may be.
[[nodiscard]] std::optional<double> height_on(const Triangle& top, const Body& body, const Vec3& feet,
                                              double leeway = 0);

// The height of the point that carries feet which are this high on the top. A round base touches a slope above them.
[[nodiscard]] inline double contact_on(const Triangle& top, const Body& body, double feet) {
  return is_box(body) ? feet : std::min(feet + body.radius * (1 - std::abs(top.normal.y)), top.bounds.max.y);
}

}  // namespace levelproof
