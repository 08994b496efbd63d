// Turns the frames at which the camera went wrong into findings, one for each asset that is to blame.
#pragma once

#include "scenarios/camera/recordings.h"
#include "scenarios/shared/workspace.h"

namespace levelproof {

enum class CameraFault : std::uint8_t { Clip, Cramp, Blindness, Jitter };

// One frame at which something was wrong.
struct CameraIncident {
  CameraFault fault;
  Vec3 position;  // of the finding
  double size;    // a larger one is worse
  std::size_t tick;
  Vec3 head;
  Vec3 camera;
  const CameraTake* take = nullptr;
};

void report_camera_incidents(Workspace& workspace, const ReachSetup& setup,
                             const std::vector<CameraIncident>& incidents, CheckResult& output);

}  // namespace levelproof
