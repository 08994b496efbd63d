// Records the camera and the player for playback in the report.
#pragma once

#include "agents/camera/rig.h"
#include "metrics/findings/motion.h"

namespace levelproof {

// A track for the camera, with no frames yet.
[[nodiscard]] Track camera_track(const Camera& camera);

// One leg of the tour, as the camera saw it. It keeps only what playback needs of each frame.
class CameraTake {
 public:
  static constexpr int ticks_per_frame = 4;  // of an ordinary recording

  CameraTake() = default;
  // The player's states must outlive it.
  CameraTake(std::span<const BodyState> player, const std::vector<CameraState>& frames);

  [[nodiscard]] std::ptrdiff_t ticks() const { return std::ssize(shots_); }
  [[nodiscard]] Recording recording(std::string name, const Camera& camera, const Body& player,
                                    const Excerpt& excerpt) const;
  // Hashes the camera and the player at every tick of the excerpt.
  [[nodiscard]] std::uint64_t hash(const Excerpt& excerpt) const;

 private:
  struct Shot {
    Vec3 position;
    Vec3 facing;
    int cuts;
  };

  std::span<const BodyState> player_;
  std::vector<Shot> shots_;
};

}  // namespace levelproof
