// Unpacks compressed geometry into further buffers of the model, so that it reads like any other.
#pragma once

#include <tiny_gltf.h>

#include <array>

namespace levelproof {

inline constexpr const char* draco_extension = "KHR_draco_mesh_compression";
inline constexpr std::array meshopt_extensions{"EXT_meshopt_compression", "KHR_meshopt_compression"};

// Each buffer view keeps its number.
void unpack_meshopt(tinygltf::Model& model);
// Each primitive gets new accessors.
void unpack_draco(tinygltf::Model& model);

}  // namespace levelproof
