#pragma once

#include "scenarios/report.h"

namespace levelproof {

// The name of the file for the picture of one of a report's views.
[[nodiscard]] inline std::string picture_name(std::size_t view) { return "view-" + std::to_string(view + 1) + ".png"; }

[[nodiscard]] std::string to_png(const Picture& picture);

}  // namespace levelproof
