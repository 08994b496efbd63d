#pragma once

#include "formats/gltf/document.h"
#include "level/scene.h"

namespace levelproof {

// Gives the scene the sizes of its images, and its materials their images. Whatever is wrong with one only leaves its
// size unknown.
void read_images(const LevelSource& source, const tinygltf::Model& model, Scene& scene);

}  // namespace levelproof
