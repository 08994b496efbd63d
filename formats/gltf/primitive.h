// Reads the triangles of a glTF mesh, in its local space.
#pragma once

#include <tiny_gltf.h>

#include "core/input_limits.h"
#include "level/level.h"

namespace levelproof {

// Points and lines give an empty shape.
[[nodiscard]] Shape read_primitive(const tinygltf::Model& model, const tinygltf::Primitive& primitive);

// The size of one instance, from the counts of its accessors.
[[nodiscard]] SceneCost cost_of(const tinygltf::Model& model, const tinygltf::Mesh& mesh);

}  // namespace levelproof
