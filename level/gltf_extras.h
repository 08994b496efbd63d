// What a glTF node's `extras` say.
#pragma once

#include <tiny_gltf.h>

#include "level/scene.h"

namespace levelproof {

// The named member of an object, or a null value.
[[nodiscard]] const tinygltf::Value& member(const tinygltf::Value& object, const std::string& key);

[[nodiscard]] NodeExtras read_extras(const tinygltf::Value& extras);

}  // namespace levelproof
