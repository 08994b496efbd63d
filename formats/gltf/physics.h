// Reads a glTF's bodies, colliders and triggers: KHR_physics_rigid_bodies, every draft of OMI_physics_body, and the
// older OMI_collider.
#pragma once

#include "formats/gltf/posed_model.h"
#include "level/scene.h"

namespace levelproof {

// The scene must have the nodes of the file's default scene. Each shape becomes a part of its node, or of a new child
// after all the file's own nodes if the node already has a part. Such a part has no vertex bytes, since it is not a
// mesh of the file. Throws InputError, also if the shapes take the scene beyond a limit.
void add_physics(PosedModel& file, Scene& scene);

}  // namespace levelproof
