#include "formats/companion_files.h"

#include <fstream>
#include <nlohmann/json.hpp>
#include <pugixml.hpp>
#include <set>

#include "core/text.h"
#include "formats/references.h"
#include "formats/sidecar.h"
#include "formats/tiles/editors/ldtk_definitions.h"
#include "formats/tiles/editors/tiled_classes.h"

namespace levelproof {
namespace {

namespace fs = std::filesystem;

std::vector<fs::path> buffers_of(const fs::path& file) {
  const nlohmann::json document = nlohmann::json::parse(std::ifstream(file, std::ios::binary), nullptr, false);
  if (!document.contains("buffers")) return {};
  std::vector<fs::path> files;
  for (const nlohmann::json& buffer : document["buffers"]) {
    if (!buffer.contains("uri") || !buffer["uri"].is_string()) continue;
    const auto& uri = buffer["uri"].get_ref<const std::string&>();
    if (!uri.starts_with("data:")) files.emplace_back(path_in_uri(uri));
  }
  return files;
}

std::set<std::string> names_in_json_map(const fs::path& file) {
  using Event = nlohmann::json::parse_event_t;
  std::set<std::string> names;
  bool is_name = false;
  const auto collect = [&](int /*depth*/, Event event, const nlohmann::json& read) {
    if (is_name && event == Event::value && read.is_string()) names.insert(read.get<std::string>());
    is_name = event == Event::key && (read == "source" || read == "template" || read == "externalRelPath");
    return event != Event::value;
  };
  const auto skeleton = nlohmann::json::parse(std::ifstream(file, std::ios::binary), collect, false);
  return skeleton.is_discarded() ? std::set<std::string>() : names;
}

std::set<std::string> names_in_xml_map(const fs::path& file) {
  pugi::xml_document document;
  std::set<std::string> names;
  if (!document.load_file(file.c_str())) return names;
  for (const pugi::xpath_node& found : document.select_nodes("/map/tileset/@source | //object/@template"))
    names.insert(found.attribute().value());
  return names;
}

}  // namespace

std::vector<fs::path> companion_files_of(const fs::path& file) {
  std::error_code ignored;
  if (!fs::is_regular_file(file, ignored)) return {};
  const std::string extension = lower_case(file.extension().string());
  std::vector<fs::path> files = extension == ".gltf" ? buffers_of(file) : std::vector<fs::path>();
  std::set<std::string> names;
  if (extension == ".tmx" || extension == ".xml") names = names_in_xml_map(file);
  if (extension == ".tmj" || extension == ".json" || extension == ".ldtk") names = names_in_json_map(file);
  for (const fs::path name : names) {
    if (!name.has_root_path() && fs::is_regular_file(file.parent_path() / name, ignored)) files.push_back(name);
  }
  if (extension == ".tmx" || extension == ".xml" || extension == ".tmj" || extension == ".json")
    std::ranges::copy(tiled_class_files_of(file), std::back_inserter(files));
  if (const std::optional<fs::path> project = ldtk_project_of(file)) files.push_back(*project);
  if (const std::optional<fs::path> sidecar = sidecar_of(file)) files.push_back(sidecar->filename());
  return files;
}

}  // namespace levelproof
