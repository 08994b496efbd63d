// Tries to travel a possible path with the character controller. Success adds a move; failure proves nothing.
#pragma once

#include "agents/reach/trial.h"

namespace levelproof {

// Adds a move to the graph and returns where it ends: at `goal`, or at any other new node that the body got to.
std::optional<int> prove_path(ReachModel& model, const Path& path, int goal, const IsNew& is_new);
// The same, by free play from the start of the path.
std::optional<int> prove_by_free_play(ReachModel& model, const Path& path, int goal, const IsNew& is_new);

// The body has come as far as the trial's path keeps to the ground. It walks on to the aim, or takes the gap that
// follows.
bool go_on_from_ground(Trial& trial, Round last);

}  // namespace levelproof
