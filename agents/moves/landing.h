// Plans a smooth landing for a flying body, to a position where it stands squarely.
#pragma once

#include <optional>
#include <vector>

#include "agents/character/controller.h"

namespace levelproof {

// How far away horizontally the body may land. It may be any depth below.
inline constexpr double landing_range_m = 8;

struct Landing {
  std::vector<Input> inputs;  // which the controller has flown from the given state
  BodyState end;
};

// The path touches nothing before it ends. If the body is too fast for any such path, it first brakes to a hover.
// Nothing if it finds no landing point in range, or is not flying.
[[nodiscard]] std::optional<Landing> plan_landing(CharacterController& controller, const BodyState& start);

}  // namespace levelproof
