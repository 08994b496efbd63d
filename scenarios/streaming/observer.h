// What watches one side of a journey through a streamed world. None keeps more as the journey grows.
#pragma once

#include "agents/camera/rig.h"
#include "scenarios/report.h"
#include "sim/streaming/chunk_stream.h"

namespace levelproof {

class Workspace;

struct JourneyMoment {
  int tick;
  const BodyState& player;
  const CameraState& camera;

  [[nodiscard]] double time() const { return tick * tick_s; }
};

struct JourneySetting {
  Workspace& workspace;
  const Profile& profile;
  const Frame& frame;
  const ChunkStream& stream;
  int threads;
};

class JourneyWatch {
 public:
  virtual ~JourneyWatch() = default;

  // The stream has moved to another centre, or to its first.
  virtual void see_rings() {}
  virtual void see_tick(const JourneyMoment& /*moment*/) {}
  virtual void conclude(Report& report) = 0;
};

[[nodiscard]] std::unique_ptr<JourneyWatch> watch_seams(const JourneySetting& setting);
[[nodiscard]] std::unique_ptr<JourneyWatch> watch_stability(const JourneySetting& setting);
[[nodiscard]] std::unique_ptr<JourneyWatch> watch_loading(const JourneySetting& setting);
[[nodiscard]] std::unique_ptr<JourneyWatch> watch_footing(const JourneySetting& setting);
[[nodiscard]] std::unique_ptr<JourneyWatch> watch_enemies(const JourneySetting& setting);
[[nodiscard]] std::unique_ptr<JourneyWatch> watch_start(const JourneySetting& setting);

}  // namespace levelproof
