#pragma once

#include "scenarios/check.h"

namespace levelproof {

[[nodiscard]] Check streaming_check();

}  // namespace levelproof
