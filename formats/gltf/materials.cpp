#include "formats/gltf/materials.h"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "core/text.h"
#include "formats/gltf/document.h"
#include "formats/gltf/extras.h"
#include "formats/image_alpha.h"
#include "formats/image_size.h"
#include "formats/references.h"

namespace levelproof {
namespace {

using Json = nlohmann::json;

const Json& field(const Json& object, const char* key) {
  static const Json nothing;
  return object.contains(key) ? object[key] : nothing;
}

// Returns `list[index]`, or null if there is no such item.
const Json& item(const Json& list, const Json& index) {
  return list.is_array() && index.is_number_unsigned() && index < list.size() ? list[index.get<std::size_t>()]
                                                                              : field({}, "");
}

std::string string_of(const Json& value) { return value.is_string() ? value.get<std::string>() : ""; }

std::string_view bytes_in_view(const tinygltf::Model& model, const Json& index) {
  if (!index.is_number_unsigned() || index >= model.bufferViews.size()) return {};
  const tinygltf::BufferView& view = model.bufferViews[index.get<std::size_t>()];
  if (view.buffer < 0 || view.buffer >= std::ssize(model.buffers)) return {};
  const std::vector<unsigned char>& data = model.buffers[view.buffer].data;
  const std::string_view all(reinterpret_cast<const char*>(data.data()), data.size());
  return view.byteOffset <= all.size() ? all.substr(view.byteOffset, view.byteLength) : std::string_view{};
}

// The bytes of an image that the file itself holds.
std::string embedded_bytes(const Json& image, const tinygltf::Model& model) {
  const std::string uri = string_of(field(image, "uri"));
  if (uri.empty()) return std::string(bytes_in_view(model, field(image, "bufferView")));
  std::vector<unsigned char> data;
  std::string type;
  tinygltf::DecodeDataURI(&data, type, uri, 0, false);
  return {data.begin(), data.end()};
}

bool is_embedded(const Json& image) {
  const std::string uri = string_of(field(image, "uri"));
  return uri.empty() || uri.starts_with("data:");
}

Image read_image(const Json& image, const LevelSource& source, const tinygltf::Model& model, Scene& scene) {
  if (!is_embedded(image)) {
    Image found = referenced_image(source, path_in_uri(string_of(image["uri"])), scene);
    found.name = string_of(image["uri"]);
    return found;
  }
  const std::string name = string_of(field(image, "name"));
  return image_of(name.empty() ? fmt::format("image {}", scene.images.size()) : name, embedded_bytes(image, model));
}

// An extension's image, such as a KTX2, is the one that a game would load.
int image_of_texture(const Json& texture, const std::vector<Image>& images) {
  int chosen = -1;
  const auto consider = [&](const Json& source) {
    if (source.is_number_unsigned() && source < images.size() && (chosen < 0 || images[source.get<int>()].width > 0))
      chosen = source.get<int>();
  };
  consider(field(texture, "source"));
  for (const Json& extension : field(texture, "extensions")) consider(field(extension, "source"));
  return chosen;
}

// Every member whose name ends in "Texture", in the material and its extensions.
std::vector<Json> textures_of(const Json& material) {
  std::vector<Json> indices;
  for (std::vector<const Json*> pending{&material}; !pending.empty();) {
    const Json& object = *pending.back();
    pending.pop_back();
    if (!object.is_object()) continue;
    for (const auto& [key, value] : object.items()) {
      if (key.ends_with("Texture") && value.contains("index")) indices.push_back(value["index"]);
      if (key != "extras") pending.push_back(&value);
    }
  }
  return indices;
}

// Adds the images' sizes to the scene, and links its materials to them.
void read_images(const Json& document, const LevelSource& source, const tinygltf::Model& model, Scene& scene) {
  for (const Json& image : field(document, "images")) scene.images.push_back(read_image(image, source, model, scene));
  for (std::size_t index = 0; index < scene.materials.size(); ++index) {
    for (const Json& texture : textures_of(item(field(document, "materials"), index))) {
      int image = image_of_texture(item(field(document, "textures"), texture), scene.images);
      if (image < 0) {
        image = static_cast<int>(scene.images.size());
        scene.images.push_back({fmt::format("the image of texture {}", texture.dump())});
      }
      scene.materials[index].images.push_back(image);
    }
  }
}

Material read_material(const tinygltf::Material& source) {
  Material material{
      .name = source.name, .double_sided = source.doubleSided, .transparent = source.alphaMode == "BLEND"};
  const std::vector<double>& color = source.pbrMetallicRoughness.baseColorFactor;
  if (color.size() == material.base_color.size()) std::ranges::copy(color, material.base_color.begin());
  if (source.emissiveFactor.size() == material.emission.size())
    std::ranges::copy(source.emissiveFactor, material.emission.begin());
  return material;
}

// Finds the least alpha that each material is drawn with: its own, times that of its texture and of its vertices.
class LeastAlpha {
 public:
  LeastAlpha(const Json& document, const LevelSource& source, const tinygltf::Model& model)
      : document_(document), source_(source), model_(model), of_vertices_(model.materials.size(), 1) {
    std::map<int, double> by_accessor;
    for (const tinygltf::Mesh& mesh : model.meshes) {
      for (const tinygltf::Primitive& primitive : mesh.primitives) add_vertices(primitive, by_accessor);
    }
  }

  // Of a material that is not opaque.
  double of(int index, const Material& material) {
    const int texture = model_.materials[index].pbrMetallicRoughness.baseColorTexture.index;
    return material.base_color[3] * of_vertices_[index] * (texture < 0 ? 1 : of_texture(texture));
  }

 private:
  void add_vertices(const tinygltf::Primitive& primitive, std::map<int, double>& by_accessor) {
    const auto colours = primitive.attributes.find("COLOR_0");
    if (colours == primitive.attributes.end() || primitive.material < 0 ||
        primitive.material >= std::ssize(model_.materials) ||
        model_.materials[primitive.material].alphaMode == "OPAQUE")
      return;
    const auto [entry, is_new] = by_accessor.try_emplace(colours->second, 1);
    if (is_new && gltf_item(model_.accessors, colours->second, "accessor").type == TINYGLTF_TYPE_VEC4) {
      const std::vector<double> rgba = read_accessor(model_, colours->second, 4);
      for (std::size_t i = 3; i < rgba.size(); i += 4) entry->second = std::min(entry->second, rgba[i]);
    }
    of_vertices_[primitive.material] = std::min(of_vertices_[primitive.material], entry->second);
  }

  // An image that cannot be read is taken to have the alpha that the material's mode asks for.
  double of_texture(int texture) {
    const Json& index = field(item(field(document_, "textures"), static_cast<unsigned>(texture)), "source");
    const auto [entry, is_new] = of_images_.try_emplace(index.dump());
    if (is_new) entry->second = least_alpha_in(bytes_of_image(item(field(document_, "images"), index))).value_or(0);
    return entry->second;
  }

  [[nodiscard]] std::string bytes_of_image(const Json& image) const {
    if (is_embedded(image)) return embedded_bytes(image, model_);
    const auto file = optional_file(source_.file, path_in_uri(string_of(image["uri"])), source_.rules);
    return file ? bytes_or_nothing(*file) : "";
  }

  const Json& document_;
  const LevelSource& source_;
  const tinygltf::Model& model_;
  std::vector<double> of_vertices_;  // by material
  std::map<std::string, double> of_images_;
};

bool transmits_light(const tinygltf::Material& material) {
  const tinygltf::Value& factor =
      member(extension(material.extensions, "KHR_materials_transmission"), "transmissionFactor");
  return factor.IsNumber() && factor.GetNumberAsDouble() > 0;
}

}  // namespace

void add_materials(const LevelSource& source, const tinygltf::Model& model, Scene& scene) {
  for (const tinygltf::Material& material : model.materials) scene.materials.push_back(read_material(material));
  const std::string text = json_text_of(source.bytes);
  const Json document = text.find("Texture\"") == std::string::npos ? Json() : Json::parse(text);
  read_images(document, source, model, scene);
  LeastAlpha least_alpha(document, source, model);
  for (int index = 0; index < std::ssize(model.materials); ++index) {
    const tinygltf::Material& own = model.materials[index];
    Material& material = scene.materials[index];
    const bool is_see_through = transmits_light(own) || (material.transparent && least_alpha.of(index, material) < 1) ||
                                (own.alphaMode == "MASK" && least_alpha.of(index, material) < own.alphaCutoff);
    if (is_see_through != material.transparent) material.is_see_through = is_see_through;
  }
}

}  // namespace levelproof
