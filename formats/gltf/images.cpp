#include "formats/gltf/images.h"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "formats/image_size.h"
#include "formats/references.h"

namespace levelproof {
namespace {

using Json = nlohmann::json;

const Json& field(const Json& object, const char* key) {
  static const Json nothing;
  return object.contains(key) ? object[key] : nothing;
}

// Null unless it is the index of an item.
const Json& item(const Json& list, const Json& index) {
  return list.is_array() && index.is_number_unsigned() && index < list.size() ? list[index.get<std::size_t>()]
                                                                              : field({}, "");
}

std::string text_of(const Json& value) { return value.is_string() ? value.get<std::string>() : ""; }

std::string_view bytes_in_view(const tinygltf::Model& model, const Json& index) {
  if (!index.is_number_unsigned() || index >= model.bufferViews.size()) return {};
  const tinygltf::BufferView& view = model.bufferViews[index.get<std::size_t>()];
  if (view.buffer < 0 || view.buffer >= std::ssize(model.buffers)) return {};
  const std::vector<unsigned char>& data = model.buffers[view.buffer].data;
  const std::string_view all(reinterpret_cast<const char*>(data.data()), data.size());
  return view.byteOffset <= all.size() ? all.substr(view.byteOffset, view.byteLength) : std::string_view{};
}

Image read_image(const Json& image, const LevelSource& source, const tinygltf::Model& model, Scene& scene) {
  const std::string uri = text_of(field(image, "uri"));
  if (!uri.empty() && !uri.starts_with("data:")) {
    Image found = referenced_image(source, path_in_uri(uri), scene);
    found.name = uri;
    return found;
  }
  std::string name = text_of(field(image, "name"));
  if (name.empty()) name = fmt::format("image {}", scene.images.size());
  if (uri.empty()) return image_of(name, bytes_in_view(model, field(image, "bufferView")));
  std::vector<unsigned char> data;
  std::string type;
  tinygltf::DecodeDataURI(&data, type, uri, 0, false);
  return image_of(name, {reinterpret_cast<const char*>(data.data()), data.size()});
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

}  // namespace

void read_images(const LevelSource& source, const tinygltf::Model& model, Scene& scene) {
  const std::string text = json_text_of(source.bytes);
  if (text.find("Texture\"") == std::string::npos) return;
  const Json document = Json::parse(text);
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

}  // namespace levelproof
