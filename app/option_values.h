// Reads single options. Both throw InputError.
#pragma once

#include "app/options.h"

namespace levelproof {

[[nodiscard]] Vec3 parse_point(const std::string& text, std::string_view option);
[[nodiscard]] Frame frame_of(const Options& options);

}  // namespace levelproof
