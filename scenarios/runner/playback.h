// What is shown of a finding when it is played again.
#pragma once

#include "scenarios/shared/workspace.h"

namespace levelproof {

struct Playback {
  // From `time` on, until the next.
  struct OpenDoors {
    double time = 0;  // s
    std::vector<int> markers{};
  };

  Finding finding{};
  Recording recording{};  // it has no tracks if no body moves
  std::vector<OpenDoors> doors{};
  Keyframe viewpoint{};  // from which the place is in sight
  Camera lens{};
};

// The run along the finding's trail; else its recording in the report; else the player's walk up to the place.
[[nodiscard]] Playback playback_of(Workspace& workspace, const Report& report, const Finding& finding);

}  // namespace levelproof
