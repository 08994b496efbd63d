// What watches one side of a journey through a streamed world. None keeps more as the journey grows.
#pragma once

#include "agents/camera/rig.h"
#include "scenarios/check.h"
#include "sim/streaming/chunk_stream.h"

namespace levelproof {

class Workspace;

struct JourneyMoment {
  int tick;
  const BodyState& player;
  const CameraState& camera;

  [[nodiscard]] double time() const { return tick * tick_s; }
};

struct StreamingContext {
  Workspace& workspace;
  const Profile& profile;
  const Frame& frame;
  const ChunkStream& stream;
  int threads;
};

class StreamingObserver {
 public:
  virtual ~StreamingObserver() = default;

  // The stream has moved to another centre, or to its first.
  virtual void see_rings() {}
  virtual void see_tick(const JourneyMoment& /*moment*/) {}
  virtual void conclude(CheckResult& output) = 0;
};

[[nodiscard]] std::unique_ptr<StreamingObserver> observe_seams(const StreamingContext& setup);
[[nodiscard]] std::unique_ptr<StreamingObserver> observe_stability(const StreamingContext& setup);
[[nodiscard]] std::unique_ptr<StreamingObserver> observe_loading(const StreamingContext& setup);
[[nodiscard]] std::unique_ptr<StreamingObserver> observe_footing(const StreamingContext& setup);
[[nodiscard]] std::unique_ptr<StreamingObserver> observe_enemies(const StreamingContext& setup);
[[nodiscard]] std::unique_ptr<StreamingObserver> observe_start(const StreamingContext& setup);

}  // namespace levelproof
