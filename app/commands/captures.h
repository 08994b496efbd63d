// Reads captured camera poses and frame times from CSV, for the `calibrate` command.
#pragma once

#include "level/level.h"
#include "sim/visibility/lens.h"

namespace levelproof {

struct Capture {
  Pose pose;  // in the level's space
  double frame_ms;
};

// Throws an InputError that names the line and the cause.
[[nodiscard]] std::vector<Capture> read_captures(std::string_view text, const Frame& frame);

}  // namespace levelproof
