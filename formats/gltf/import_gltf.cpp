// Imports glTF and GLB: the default scene's nodes, meshes, materials, image sizes, lights and physics shapes.
#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "formats/gltf/document.h"
#include "formats/gltf/extras.h"
#include "formats/gltf/physics.h"
#include "formats/gltf/placement.h"
#include "formats/gltf/primitive.h"
#include "formats/image_size.h"
#include "formats/importers.h"
#include "formats/references.h"
#include "formats/transform.h"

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

// Adds the images' sizes to the scene, and links its materials to them. A broken image only leaves its size unknown.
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

Material read_material(const tinygltf::Material& source) {
  Material material{
      .name = source.name, .double_sided = source.doubleSided, .transparent = source.alphaMode == "BLEND"};
  const std::vector<double>& color = source.pbrMetallicRoughness.baseColorFactor;
  if (color.size() == material.base_color.size()) std::ranges::copy(color, material.base_color.begin());
  if (source.emissiveFactor.size() == material.emission.size())
    std::ranges::copy(source.emissiveFactor, material.emission.begin());
  return material;
}

Light read_light(const tinygltf::Light& source, const std::string& name, const Eigen::Affine3d& transform) {
  Light light{.name = name,
              .position = to_vec3(transform.translation()),
              .direction = to_vec3(transform.linear() * -Eigen::Vector3d::UnitZ()),
              .intensity = source.intensity,
              .inner_cone = degrees(source.spot.innerConeAngle),
              .outer_cone = degrees(source.spot.outerConeAngle)};
  if (source.type == "spot") light.kind = LightKind::Spot;
  if (source.type == "directional") light.kind = LightKind::Directional;
  if (source.range > 0) light.range = source.range;
  if (source.color.size() == light.color.size()) std::ranges::copy(source.color, light.color.begin());
  return light;
}

int vertex_bytes_of(const tinygltf::Model& model, const tinygltf::Primitive& primitive) {
  int bytes = 0;
  for (const auto& [name, index] : primitive.attributes) {
    if (index < 0 || index >= std::ssize(model.accessors)) continue;
    const tinygltf::Accessor& accessor = model.accessors[index];
    const int size = std::max(0, tinygltf::GetComponentSizeInBytes(accessor.componentType)) *
                     std::max(0, tinygltf::GetNumComponentsInType(accessor.type));
    bytes += (size + 3) / 4 * 4;
  }
  return bytes;
}

// `first_primitives` gives each mesh's first index in a numbering of all the file's primitives.
std::vector<ScenePart> read_parts(const tinygltf::Model& model, const tinygltf::Node& node,
                                  const Eigen::Affine3d& transform, const std::vector<int>& first_primitives) {
  std::vector<ScenePart> parts;
  if (node.mesh < 0) return parts;
  const std::vector<Eigen::Affine3d> instances = instances_of(model, node);
  const std::vector<tinygltf::Primitive>& primitives = gltf_item(model.meshes, node.mesh, "mesh").primitives;
  for (int i = 0; i < std::ssize(primitives); ++i) {
    const Shape shape = read_primitive(model, primitives[i]);
    if (shape.triangles.empty()) continue;
    for (const Eigen::Affine3d& instance : instances) {
      parts.push_back({transformed(shape, transform * instance), primitives[i].material,
                       first_primitives[node.mesh] + i, vertex_bytes_of(model, primitives[i])});
    }
  }
  return parts;
}

bool is_invisible(const tinygltf::Node& node) {
  const tinygltf::Value& visible = member(extension(node.extensions, "KHR_node_visibility"), "visible");
  return visible.IsBool() && !visible.Get<bool>();
}

}  // namespace

Scene import_gltf(const LevelSource& source) {
  Scene scene;
  const tinygltf::Model model = open_gltf(source, scene);
  for (const tinygltf::Material& material : model.materials) scene.materials.push_back(read_material(material));
  read_images(source, model, scene);
  std::vector<int> first_primitives{0};
  for (const tinygltf::Mesh& mesh : model.meshes)
    first_primitives.push_back(first_primitives.back() + static_cast<int>(mesh.primitives.size()));

  const std::vector<PlacedNode> nodes = placed_nodes(model);
  std::vector<PhysicsNode> physics = physics_nodes(model, nodes);
  for (const PlacedNode& placed : nodes) {
    const tinygltf::Node& node = model.nodes[placed.node];
    const bool is_hidden = is_invisible(node) || (placed.parent >= 0 && scene.nodes[placed.parent].is_hidden);
    const std::optional<int> light = index_in(extension(node.extensions, "KHR_lights_punctual"), "light");
    if (light && !is_hidden)
      scene.lights.push_back(read_light(gltf_item(model.lights, *light, "light"), node.name, placed.transform));
    scene.nodes.push_back({.name = node.name,
                           .parent = placed.parent,
                           .origin = to_vec3(placed.transform.translation()),
                           .parts = read_parts(model, node, placed.transform, first_primitives),
                           .extras = read_extras(node.extras),
                           .is_light_or_camera = node.mesh < 0 && (light || node.camera >= 0),
                           .is_hidden = is_hidden,
                           .axes = axes_of(placed.transform)});
  }
  add_physics(std::move(physics), scene);
  if (std::ranges::find(model.extensionsUsed, "KHR_physics_rigid_bodies") != model.extensionsUsed.end())
    scene.notes.emplace_back("the colliders of KHR_physics_rigid_bodies are not read");
  return scene;
}

}  // namespace levelproof
