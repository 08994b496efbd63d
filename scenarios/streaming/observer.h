// Declares the observers of the `streaming` check, which each watch one aspect of the journey. Their memory does not
// grow with its length.
#pragma once

#include "agents/camera/rig.h"
#include "scenarios/check.h"
#include "sim/streaming/chunk_stream.h"

namespace levelproof {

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

[[nodiscard]] std::unique_ptr<StreamingObserver> observe_seams(const StreamingContext& context);
[[nodiscard]] std::unique_ptr<StreamingObserver> observe_stability(const StreamingContext& context);
[[nodiscard]] std::unique_ptr<StreamingObserver> observe_loading(const StreamingContext& context);
[[nodiscard]] std::unique_ptr<StreamingObserver> observe_footing(const StreamingContext& context);
[[nodiscard]] std::unique_ptr<StreamingObserver> observe_enemies(const StreamingContext& context);
[[nodiscard]] std::unique_ptr<StreamingObserver> observe_readings(const StreamingContext& context);
[[nodiscard]] std::unique_ptr<StreamingObserver> observe_start(const StreamingContext& context);

}  // namespace levelproof
