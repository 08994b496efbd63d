// Writes levels. The same input gives the same bytes.
#pragma once

#include <string>

#include "level/scene.h"

namespace levelproof {

// With normals, and texture coordinates of one unit a metre. A vertex that faces share gets their mean normal.
[[nodiscard]] std::string export_glb(const Scene& scene);

// The solid meshes alone, in the level's space.
[[nodiscard]] std::string export_obj(const Level& level);

}  // namespace levelproof
