#pragma once

#include "scenarios/report.h"
#include "sim/visibility/drawn_scene.h"

namespace levelproof {

// In the materials' colours, lit from the eye, with a line round each mesh. The `marked` meshes are tinted.
[[nodiscard]] Picture picture_of(const DrawnScene& scene, const Pose& pose, const Lens& lens, std::vector<int> marked);

}  // namespace levelproof
