// Opens a glTF or GLB file with tinygltf, and reads its accessors with every bound checked.
#pragma once

#include <tiny_gltf.h>

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "formats/importers.h"

namespace levelproof {

// Returns the model without its images, and with compressed data unpacked into extra buffers. `scene` gets the JSON of
// the default scene's room graph and lore, if any. Throws InputError, also for an unsupported required extension that
// affects geometry and for a scene beyond the limits.
[[nodiscard]] tinygltf::Model open_gltf(const LevelSource& source, Scene& scene);

[[nodiscard]] std::span<const unsigned char> bytes_of(const tinygltf::Model& model, int buffer, std::size_t offset,
                                                      std::size_t size);

[[nodiscard]] std::string json_text_of(const std::string& bytes);

// The size of `binary` is a multiple of 4.
[[nodiscard]] std::string make_glb(std::string json, std::string_view binary);

// All components of an accessor that must have `width` of them per element, with sparse values applied.
[[nodiscard]] std::vector<double> read_accessor(const tinygltf::Model& model, int index, int width);

template <typename Item>
const Item& gltf_item(const std::vector<Item>& items, int index, std::string_view kind) {
  if (index < 0 || index >= std::ssize(items)) {
    throw InputError(std::string(kind) + " " + std::to_string(index) + " is used but does not exist");
  }
  return items[index];
}

}  // namespace levelproof
