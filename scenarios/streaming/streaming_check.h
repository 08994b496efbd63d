// The `streaming` check sends the player and its camera on a long journey through a world of chunks.
#pragma once

#include "scenarios/check.h"

namespace levelproof {

[[nodiscard]] Check streaming_check();

}  // namespace levelproof
