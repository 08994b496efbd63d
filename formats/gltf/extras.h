// Reads levelproof's settings from a glTF node's `extras`, and looks up members of tinygltf's JSON values.
#pragma once

#include <tiny_gltf.h>

#include "level/scene.h"

namespace levelproof {

// The named member of an object, or a null value.
[[nodiscard]] const tinygltf::Value& member(const tinygltf::Value& object, const std::string& key);

// The named extension's object, or a null value.
[[nodiscard]] const tinygltf::Value& extension(const tinygltf::ExtensionMap& extensions, const std::string& name);
// The named member, if it is a number. A negative or huge one gives -1.
[[nodiscard]] std::optional<int> index_in(const tinygltf::Value& object, const std::string& key);

[[nodiscard]] NodeExtras read_extras(const tinygltf::Value& extras);

}  // namespace levelproof
