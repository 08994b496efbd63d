// Decompresses meshopt and Draco geometry into extra buffers of the model, so that it reads like uncompressed data.
#pragma once

#include <tiny_gltf.h>

#include <array>

namespace levelproof {

inline constexpr const char* draco_extension = "KHR_draco_mesh_compression";
inline constexpr std::array meshopt_extensions{"EXT_meshopt_compression", "KHR_meshopt_compression"};

// Each buffer view keeps its index.
void unpack_meshopt(tinygltf::Model& model);
// Each primitive gets new accessors.
void unpack_draco(tinygltf::Model& model);

}  // namespace levelproof
