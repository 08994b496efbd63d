#include "formats/gltf/writing/editor.h"

#include <fmt/core.h>

#include "core/text.h"
#include "formats/gltf/compression.h"
#include "formats/gltf/json_paths.h"
#include "formats/references.h"

namespace levelproof {
namespace {

using Json = nlohmann::json;

constexpr std::size_t alignment = 4;

tinygltf::Model model_of(const LevelSource& source) {
  Scene unused;
  return open_gltf(source, unused);
}

// The MIME type, or empty if this is not an image, so that a stray URI cannot copy some other file into the level.
std::string_view image_type_of(std::string_view bytes) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 5> types{{{"\x89PNG", "image/png"},
                                                                                {"\xFF\xD8\xFF", "image/jpeg"},
                                                                                {"\xABKTX 20", "image/ktx2"},
                                                                                {"RIFF", "image/webp"},
                                                                                {"DDS ", "image/vnd-ms.dds"}}};
  for (const auto& [magic, type] : types) {
    if (bytes.starts_with(magic)) return type;
  }
  return "";
}

// Drops the items of a list that none of the paths refers to, and renumbers the rest.
void keep_used(Json& document, const char* list, std::initializer_list<std::string_view> paths) {
  Json items = document.value(list, Json::array());
  Json kept = Json::array();
  std::vector<int> numbers(items.size(), -1);
  for (const std::string_view path : paths) {
    for (Json* use : values_at(document, path)) {
      if (!use->is_number_integer() || *use < 0 || *use >= items.size())
        throw InputError(fmt::format("item {} of `{}` is used but does not exist", use->dump(), list));
      int& number = numbers[use->get<std::size_t>()];
      if (number < 0) {
        number = static_cast<int>(kept.size());
        kept.push_back(std::move(items[use->get<std::size_t>()]));
      }
      *use = number;
    }
  }
  document[list] = std::move(kept);
  if (document[list].empty()) document.erase(list);
}

void forget_extension(Json& document, const char* name) {
  for (const char* list : {"extensionsUsed", "extensionsRequired"}) {
    if (!document.contains(list) || !document[list].is_array()) continue;
    Json& names = document[list];
    names.erase(std::remove(names.begin(), names.end(), name), names.end());
    if (names.empty()) document.erase(list);
  }
}

}  // namespace

GltfEditor::GltfEditor(const LevelSource& source)
    : source_(source), model_(model_of(source)), json_(Json::parse(json_text_of(source.bytes))) {
  // Buffer views that meshopt compressed are written uncompressed.
  for (std::size_t i = 0; i < model_.bufferViews.size(); ++i) {
    if (i == json_["bufferViews"].size()) break;
    const tinygltf::BufferView& view = model_.bufferViews[i];
    json_["bufferViews"][i].update(
        {{"buffer", view.buffer}, {"byteOffset", view.byteOffset}, {"byteLength", view.byteLength}});
  }
  for (const char* name : meshopt_extensions) forget_extension(json_, name);
}

int GltfEditor::add(const char* list, Json item) {
  json_[list].push_back(std::move(item));
  return static_cast<int>(json_[list].size()) - 1;
}

int GltfEditor::add_view(const void* data, std::size_t size, int target) {
  Json view{{"buffer", model_.buffers.size()}, {"byteOffset", added_.size()}, {"byteLength", size}};
  if (target != 0) view["target"] = target;
  const auto* first = static_cast<const unsigned char*>(data);
  added_.insert(added_.end(), first, first + size);
  return add("bufferViews", std::move(view));
}

int GltfEditor::add_attribute(std::span<const float> values, int width, bool needs_bounds) {
  Json accessor{{"bufferView", add_view(values.data(), values.size_bytes(), TINYGLTF_TARGET_ARRAY_BUFFER)},
                {"componentType", TINYGLTF_COMPONENT_TYPE_FLOAT},
                {"count", values.size() / width},
                {"type", width == 1 ? "SCALAR" : fmt::format("VEC{}", width)}};
  for (int component = 0; needs_bounds && component < width; ++component) {
    float least = values[component];
    float most = least;
    for (std::size_t i = component; i < values.size(); i += width) {
      least = std::min(least, values[i]);
      most = std::max(most, values[i]);
    }
    accessor["min"].push_back(least);
    accessor["max"].push_back(most);
  }
  return add("accessors", std::move(accessor));
}

int GltfEditor::add_indices(std::span<const std::uint32_t> indices) {
  const int view = add_view(indices.data(), indices.size_bytes(), TINYGLTF_TARGET_ELEMENT_ARRAY_BUFFER);
  return add("accessors", {{"bufferView", view},
                           {"componentType", TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT},
                           {"count", indices.size()},
                           {"type", "SCALAR"}});
}

std::vector<std::string> GltfEditor::embed_images() {
  std::vector<std::string> missing;
  for (Json* image : values_at(json_, "images/*")) {
    if (!image->contains("uri") || !(*image)["uri"].is_string()) continue;
    const auto uri = (*image)["uri"].get<std::string>();
    if (uri.starts_with("data:")) continue;
    const auto file = optional_file(source_.file, path_in_uri(uri), source_.rules);
    const std::string bytes = file ? bytes_or_nothing(*file) : "";
    if (image_type_of(bytes).empty()) {
      missing.push_back(uri);
      continue;
    }
    image->erase("uri");
    image->update({{"bufferView", add_view(bytes.data(), bytes.size(), 0)}, {"mimeType", image_type_of(bytes)}});
  }
  return missing;
}

std::string GltfEditor::gather_views() {
  std::string binary;
  for (Json* view : values_at(json_, "bufferViews/*")) {
    const int buffer = view->value("buffer", -1);
    const std::vector<unsigned char>& data =
        buffer == std::ssize(model_.buffers) ? added_ : gltf_item(model_.buffers, buffer, "buffer").data;
    const auto offset = view->value("byteOffset", std::size_t{0});
    const auto size = view->value("byteLength", std::size_t{0});
    if (offset > data.size() || size > data.size() - offset)
      throw InputError("a buffer view runs past its buffer's end");
    view->update({{"buffer", 0}, {"byteOffset", binary.size()}});
    view->erase("extensions");  // they would point into the old buffers
    binary.append(reinterpret_cast<const char*>(data.data()) + offset, size);
    binary.append((alignment - size % alignment) % alignment, '\0');
  }
  return binary;
}

std::string GltfEditor::finish() && {
  keep_used(json_, "meshes",
            {"nodes/*/mesh", "extensions/OMI_physics_shape/shapes/*/*/mesh",
             "extensions/OMI_physics_shape/shapes/*/mesh", "extensions/OMI_collider/colliders/*/*/mesh",
             "extensions/OMI_collider/colliders/*/mesh", "extensions/KHR_collision_shapes/shapes/*/*/mesh",
             "nodes/*/extensions/KHR_physics_rigid_bodies/*/geometry/mesh"});
  if (values_at(json_, fmt::format("meshes/*/primitives/*/extensions/{}", draco_extension)).empty())
    forget_extension(json_, draco_extension);
  keep_used(json_, "accessors",
            {"meshes/*/primitives/*/attributes/*", "meshes/*/primitives/*/indices", "meshes/*/primitives/*/targets/*/*",
             "nodes/*/extensions/EXT_mesh_gpu_instancing/attributes/*", "skins/*/inverseBindMatrices",
             "animations/*/samplers/*/input", "animations/*/samplers/*/output"});
  keep_used(json_, "bufferViews",
            {"accessors/*/bufferView", "accessors/*/sparse/*/bufferView", "images/*/bufferView",
             "meshes/*/primitives/*/extensions/*/bufferView"});
  const std::string binary = gather_views();
  json_.erase("buffers");
  if (!binary.empty()) add("buffers", {{"byteLength", binary.size()}});
  return make_glb(json_.dump(-1, ' ', false, Json::error_handler_t::replace), binary);
}

}  // namespace levelproof
