// Tries to travel a possible path with the character controller. Success adds a move; failure proves nothing.
#pragma once

#include <functional>

#include "agents/reach/flood.h"

namespace levelproof {

// Says whether a node is worth a move.
using IsNew = std::function<bool(int node)>;

// Adds a move to the graph and returns where it ends: at `goal`, or at any other new node that the body got to.
[[nodiscard]] std::optional<int> prove_path(ReachModel& model, const Path& path, int goal, const IsNew& is_new);

// Adds a run that the body has made from one node to another.
void record_move(ReachModel& model, int from, int to, std::vector<Input> inputs);

}  // namespace levelproof
