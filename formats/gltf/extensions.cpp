#include "formats/gltf/extensions.h"

#include <fmt/core.h>

#include <nlohmann/json.hpp>
#include <set>

#include "core/text.h"

namespace levelproof {
namespace {

using Json = nlohmann::json;

constexpr std::array read_extensions{"EXT_mesh_gpu_instancing",
                                     "EXT_meshopt_compression",
                                     "KHR_draco_mesh_compression",
                                     "KHR_mesh_quantization",
                                     "KHR_meshopt_compression",
                                     "KHR_node_visibility",
                                     "OMI_collider",
                                     "OMI_physics_body",
                                     "OMI_physics_shape"};

// What follows the vendor's prefix, in extensions about looks, sound, behaviour and notes.
constexpr std::array harmless_subjects{"animation_pointer",
                                       "audio",
                                       "blend",
                                       "environment_",
                                       "instance_features",
                                       "interactivity",
                                       "lightmap",
                                       "lights_",
                                       "link",
                                       "materials_",
                                       "mesh_features",
                                       "node_hoverability",
                                       "node_selectability",
                                       "packing_",
                                       "personality",
                                       "physics_joint",
                                       "primitive_outline",
                                       "seat",
                                       "single_root",
                                       "spawn_point",
                                       "structural_metadata",
                                       "technique",
                                       "texture_",
                                       "vehicle_",
                                       "xmp"};

bool is_known(std::string_view name) {
  const std::string_view subject = name.substr(name.find('_') + 1);
  return std::ranges::find(read_extensions, name) != read_extensions.end() ||
         std::ranges::any_of(harmless_subjects, [&](std::string_view known) { return subject.starts_with(known); });
}

std::set<std::string> extensions_within(const Json& document, std::initializer_list<const char*> lists) {
  std::vector<const Json*> pending;
  for (const char* list : lists) {
    if (document.contains(list)) pending.push_back(&document[list]);
  }
  std::set<std::string> names;
  while (!pending.empty()) {
    const Json& value = *pending.back();
    pending.pop_back();
    if (!value.is_structured()) continue;
    for (const Json& item : value) pending.push_back(&item);
    if (!value.contains("extensions")) continue;
    for (const auto& entry : value["extensions"].items()) names.insert(entry.key());
  }
  return names;
}

}  // namespace

void refuse_unknown_extensions(const Json& document) {
  std::vector<std::string> unknown;
  for (const Json& entry : document.value("extensionsRequired", Json::array())) {
    std::string name = entry.is_string() ? entry.get<std::string>() : entry.dump();
    if (!is_known(name)) unknown.push_back(std::move(name));
  }
  if (unknown.empty()) return;
  // Any other is judged by what it is attached to.
  const auto on_looks = extensions_within(document, {"materials", "textures", "images", "samplers", "cameras"});
  const auto on_geometry =
      extensions_within(document, {"scenes", "nodes", "meshes", "accessors", "bufferViews", "buffers"});
  for (const std::string& name : unknown) {
    if (on_geometry.contains(name) || !on_looks.contains(name))
      throw InputError(fmt::format("it requires the extension {}, which is not supported; export without it", name));
  }
}

}  // namespace levelproof
