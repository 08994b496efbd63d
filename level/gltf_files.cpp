#include "level/gltf_files.h"

#include <fstream>
#include <nlohmann/json.hpp>

#include "level/references.h"
#include "level/text.h"

namespace levelproof {

std::vector<std::filesystem::path> buffer_files_of(const std::filesystem::path& file) {
  std::error_code ignored;
  if (lower_case(file.extension().string()) != ".gltf" || !std::filesystem::is_regular_file(file, ignored)) return {};
  const nlohmann::json document = nlohmann::json::parse(std::ifstream(file, std::ios::binary), nullptr, false);
  if (!document.contains("buffers")) return {};
  std::vector<std::filesystem::path> files;
  for (const nlohmann::json& buffer : document["buffers"]) {
    if (!buffer.contains("uri") || !buffer["uri"].is_string()) continue;
    const auto& uri = buffer["uri"].get_ref<const std::string&>();
    if (!uri.starts_with("data:")) files.emplace_back(path_in_uri(uri));
  }
  return files;
}

}  // namespace levelproof
