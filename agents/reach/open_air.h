// Finds where a body would fit through to if it could fly. No move gets it anywhere else, so this is the most generous
// bound of all, and the cheapest.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "agents/moves/ride.h"
#include "agents/reach/model.h"

namespace levelproof {

// For each node, whether the air, the rides and the moves of the graph join it to the starts.
[[nodiscard]] std::vector<bool> is_open_to(const ReachModel& model, std::span<const std::unique_ptr<Ride>> rides,
                                           std::span<const int> starts, std::span<const int> nodes);
// The same for each span.
[[nodiscard]] std::vector<bool> open_spans(const ReachModel& model, std::span<const std::unique_ptr<Ride>> rides,
                                           std::span<const int> starts);

}  // namespace levelproof
