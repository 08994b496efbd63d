// Finds the nodes whose names make them seem what they are not: a marker, a hazard or a solid.
#pragma once

#include "level/naming/node_roles.h"

namespace levelproof {

// An empty that only keeps markers together, such as `Spawn_Points`, is not one itself.
void drop_groups(SceneRoles& roles);

// Drops what is only named after a marker: a door's frame, the floor of a `Kill_Room`, a `Key_Red_Icon`.
void drop_namesakes(SceneRoles& roles);

// Editors draw triggers, pickups and the player as meshes, which exporters then write like any other.
void doubt_solids(SceneRoles& roles);

}  // namespace levelproof
