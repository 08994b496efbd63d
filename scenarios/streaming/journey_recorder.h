// Records the start of a journey, with its camera and enemies.
#pragma once

#include "agents/bots/ambusher.h"
#include "scenarios/streaming/observer.h"

namespace levelproof {

struct StagedEnemy {
  int number;
  Ambusher ambusher;
  int shots_recorded = 0;
};

class JourneyRecorder {
 public:
  explicit JourneyRecorder(const Profile& profile);

  void see_tick(const JourneyMoment& moment, std::vector<StagedEnemy>& enemies);
  [[nodiscard]] const Recording& recording() const { return recording_; }

 private:
  const Body& body_;
  Recording recording_;
};

}  // namespace levelproof
