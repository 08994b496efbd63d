// Tells rooms, secrets and portals from geometry that is only named like them, such as `Room_Wall` or `Secret_Door`.
#pragma once

#include "level/naming/node_roles.h"

namespace levelproof {

// Takes the volume from each role whose mesh cannot be one, and marks those that may be either.
void judge_slim_volumes(SceneRoles& roles, const Vec3& player_size);

}  // namespace levelproof
