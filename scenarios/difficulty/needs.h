// Finds the moves that each section of the routes cannot be done without.
#pragma once

#include "scenarios/difficulty/section_trials.h"

namespace levelproof {

struct SectionNeeds {
  Difficulty difficulty{};  // with no tightest jump
  bool has_jumpless_route = false;
};

// By section.
[[nodiscard]] std::vector<SectionNeeds> find_needs(SectionTrials& trials);

}  // namespace levelproof
