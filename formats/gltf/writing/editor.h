// Edits a glTF file and writes it as one GLB. Whatever is not edited is kept, including unknown extensions.
#pragma once

#include <nlohmann/json.hpp>
#include <span>

#include "formats/gltf/document.h"

namespace levelproof {

class GltfEditor {
 public:
  // Throws an InputError without the file's name.
  explicit GltfEditor(const LevelSource& source);

  // The file as it was, but unpacked.
  [[nodiscard]] const tinygltf::Model& model() const { return model_; }
  [[nodiscard]] nlohmann::json& json() { return json_; }

  // Each returns the index of what it added.
  int add(const char* list, nlohmann::json item);
  int add_attribute(std::span<const float> values, int width, bool needs_bounds);
  int add_indices(std::span<const std::uint32_t> indices);

  // Embeds the images that are separate files. Returns the URIs of those that cannot be read.
  [[nodiscard]] std::vector<std::string> embed_images();

  // Meshes and data that nothing uses any longer are left out.
  [[nodiscard]] std::string finish() &&;

 private:
  int add_view(const void* data, std::size_t size, int target);
  [[nodiscard]] std::string gather_views();

  const LevelSource& source_;
  tinygltf::Model model_;
  nlohmann::json json_;
  std::vector<unsigned char> added_;  // a buffer after the model's own
};

}  // namespace levelproof
