// Chooses what is shown when a finding is replayed: a recording, the open doors and a camera viewpoint.
#pragma once

#include "scenarios/shared/workspace.h"

namespace levelproof {

struct Playback {
  // The doors that are open from `time` until the next entry.
  struct OpenDoors {
    double time = 0;  // s
    std::vector<int> markers{};
  };

  Finding finding{};
  Recording recording{};  // it has no tracks if no body moves
  std::vector<OpenDoors> doors{};
  Keyframe viewpoint{};  // from which the finding is in sight
  Camera lens{};
};

// Uses the finding's route; failing that, its recording in the report; failing that, the player's walk up to it.
[[nodiscard]] Playback playback_of(Workspace& workspace, const Report& report, const Finding& finding);

// Records the player's walk up to the obstacle for the first few unreachable targets, which have no route to show.
// This adds poses to the workspace's reach solver, so it must run after every check.
void record_approaches(Workspace& workspace, Report& report);

}  // namespace levelproof
