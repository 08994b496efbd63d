// Writes levels. The same input gives the same bytes.
#pragma once

#include <string>

#include "formats/animation.h"
#include "level/scene.h"

namespace levelproof {

// With normals, and texture coordinates of one unit a metre. A vertex that faces share gets their mean normal.
[[nodiscard]] std::string export_glb(const Scene& scene);

// To be watched: it has no normals, so that faces are shaded flat, and no texture coordinates.
[[nodiscard]] std::string export_glb(const Scene& scene, const Animation& animation);

// The solid meshes alone, in the level's space.
[[nodiscard]] std::string export_obj(const Level& level);

}  // namespace levelproof
