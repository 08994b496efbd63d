// Names and encodes the PNG files for the pictures of a report's views.
#pragma once

#include "core/png.h"
#include "scenarios/report.h"

namespace levelproof {

[[nodiscard]] inline std::string picture_name(std::size_t view) { return "view-" + std::to_string(view + 1) + ".png"; }

[[nodiscard]] inline std::string to_png(const Picture& picture) {
  return encode_png(picture.width, picture.height, 3, picture.rgb);
}

}  // namespace levelproof
