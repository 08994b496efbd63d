#pragma once

#include <string>

#include "scenarios/report.h"

namespace levelproof {

// The text of report.json. Its positions are in the coordinates of the user's file.
[[nodiscard]] std::string to_json(const Report& report);

}  // namespace levelproof
