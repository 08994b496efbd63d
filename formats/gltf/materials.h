// Reads a glTF's materials: their colours, the sizes of their images, and whether they can be seen through.
#pragma once

#include <tiny_gltf.h>

#include "formats/importers.h"

namespace levelproof {

// Adds the materials and the images. A broken image only leaves its size unknown.
void add_materials(const LevelSource& source, const tinygltf::Model& model, Scene& scene);

}  // namespace levelproof
