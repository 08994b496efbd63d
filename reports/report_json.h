// Writes a report as the text of report.json. Its positions are in the coordinates of the user's file.
#pragma once

#include <string>

#include "scenarios/report.h"

namespace levelproof {

[[nodiscard]] std::string to_json(const Report& report);

}  // namespace levelproof
