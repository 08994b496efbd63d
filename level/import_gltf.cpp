#include <fmt/core.h>

#include <Eigen/Geometry>
#include <numeric>

#include "level/gltf_document.h"
#include "level/gltf_extras.h"
#include "level/gltf_images.h"
#include "level/gltf_placement.h"
#include "level/importers.h"
#include "level/polygon.h"

namespace levelproof {
namespace {

using Transform = Eigen::Affine3d;

Vec3 to_vec3(const Eigen::Vector3d& v) { return {v.x(), v.y(), v.z()}; }

// Each pointer is null, or has 3, 4 and 3 numbers behind it.
Transform compose(const double* translation, const double* rotation, const double* scale) {
  Transform transform = Transform::Identity();
  if (translation != nullptr) transform.translate(Eigen::Vector3d(translation));
  if (rotation != nullptr) transform.rotate(Eigen::Quaterniond(rotation).normalized());
  if (scale != nullptr) transform.scale(Eigen::Vector3d(scale));
  return transform;
}

Transform local_transform(const tinygltf::Node& node) {
  const auto numbers = [&](const std::vector<double>& values, std::size_t count, const char* property) {
    if (!values.empty() && values.size() != count) {
      throw InputError(fmt::format("the {} of node '{}' must have {} numbers", property, node.name, count));
    }
    return values.empty() ? nullptr : values.data();
  };
  if (const double* matrix = numbers(node.matrix, 16, "matrix")) return Transform(Eigen::Matrix4d(matrix));
  return compose(numbers(node.translation, 3, "translation"), numbers(node.rotation, 4, "rotation"),
                 numbers(node.scale, 3, "scale"));
}

tinygltf::Value extension(const tinygltf::Node& node, const std::string& name) {
  const auto found = node.extensions.find(name);
  return found == node.extensions.end() ? tinygltf::Value() : found->second;
}

// One transform for each copy of the node's mesh (EXT_mesh_gpu_instancing).
std::vector<Transform> instances_of(const tinygltf::Model& model, const tinygltf::Node& node) {
  const tinygltf::Value attributes = member(extension(node, "EXT_mesh_gpu_instancing"), "attributes");
  const auto read = [&](const std::string& name, int width) {
    const tinygltf::Value accessor = member(attributes, name);
    return accessor.IsNumber() ? read_accessor(model, accessor.GetNumberAsInt(), width) : std::vector<double>{};
  };
  const std::vector<double> translations = read("TRANSLATION", 3);
  const std::vector<double> rotations = read("ROTATION", 4);
  const std::vector<double> scales = read("SCALE", 3);
  const std::size_t count =
      std::max({translations.size() / 3, rotations.size() / 4, scales.size() / 3, std::size_t{1}});
  std::vector<Transform> instances;
  for (std::size_t i = 0; i < count; ++i) {
    const auto at = [&](const std::vector<double>& values, std::size_t width) {
      if (!values.empty() && values.size() != count * width) {
        throw InputError(fmt::format("the instance attributes of node '{}' differ in length", node.name));
      }
      return values.empty() ? nullptr : &values[i * width];
    };
    instances.push_back(compose(at(translations, 3), at(rotations, 4), at(scales, 3)));
  }
  return instances;
}

std::vector<std::uint32_t> read_indices(const tinygltf::Model& model, int accessor, std::size_t vertex_count) {
  std::vector<std::uint32_t> indices(accessor < 0 ? vertex_count : 0);
  std::iota(indices.begin(), indices.end(), 0U);
  if (accessor < 0) return indices;
  for (const double index : read_accessor(model, accessor, 1)) {
    if (!(index >= 0 && index < static_cast<double>(vertex_count))) {
      throw InputError(
          fmt::format("accessor {} uses vertex {} but its mesh has only {}", accessor, index, vertex_count));
    }
    indices.push_back(static_cast<std::uint32_t>(index));
  }
  return indices;
}

// Points and lines give an empty shape.
Shape read_primitive(const tinygltf::Model& model, const tinygltf::Primitive& primitive) {
  const int mode = primitive.mode < 0 ? TINYGLTF_MODE_TRIANGLES : primitive.mode;
  const auto positions = primitive.attributes.find("POSITION");
  Shape shape;
  if (mode < TINYGLTF_MODE_TRIANGLES || positions == primitive.attributes.end()) return shape;
  if (mode > TINYGLTF_MODE_TRIANGLE_FAN) throw InputError(fmt::format("primitive mode {} is not part of glTF", mode));

  const std::vector<double> xyz = read_accessor(model, positions->second, 3);
  for (std::size_t i = 0; i < xyz.size(); i += 3) shape.vertices.push_back({xyz[i], xyz[i + 1], xyz[i + 2]});
  const std::vector<std::uint32_t> at = read_indices(model, primitive.indices, shape.vertices.size());
  for (std::size_t i = 0; i + 2 < at.size(); i += mode == TINYGLTF_MODE_TRIANGLES ? 3 : 1) {
    if (mode == TINYGLTF_MODE_TRIANGLE_FAN) {
      shape.triangles.push_back({at[i + 1], at[i + 2], at[0]});
    } else {
      const std::size_t swap = mode == TINYGLTF_MODE_TRIANGLE_STRIP ? i % 2 : 0;
      shape.triangles.push_back({at[i], at[i + 1 + swap], at[i + 2 - swap]});
    }
  }
  return shape;
}

Shape transformed(Shape shape, const Transform& transform) {
  for (Vec3& vertex : shape.vertices) vertex = to_vec3(transform * Eigen::Vector3d(vertex.x, vertex.y, vertex.z));
  // A mirror turns every face over, and glTF keeps its front by reversing the winding.
  if (transform.linear().determinant() < 0) turn_over(shape);
  return shape;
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

Light read_light(const tinygltf::Light& source, const std::string& name, const Transform& transform) {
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

// `first_primitives` numbers the primitives of all meshes in one run.
std::vector<ScenePart> read_parts(const tinygltf::Model& model, const tinygltf::Node& node, const Transform& transform,
                                  const std::vector<int>& first_primitives) {
  std::vector<ScenePart> parts;
  if (node.mesh < 0) return parts;
  const std::vector<Transform> instances = instances_of(model, node);
  const std::vector<tinygltf::Primitive>& primitives = gltf_item(model.meshes, node.mesh, "mesh").primitives;
  for (int i = 0; i < std::ssize(primitives); ++i) {
    const Shape shape = read_primitive(model, primitives[i]);
    if (shape.triangles.empty()) continue;
    for (const Transform& instance : instances) {
      parts.push_back({transformed(shape, transform * instance), primitives[i].material,
                       first_primitives[node.mesh] + i, vertex_bytes_of(model, primitives[i])});
    }
  }
  return parts;
}

// The default scene's nodes; in a file with no scene, every node that has no parent.
std::vector<int> root_nodes(const tinygltf::Model& model) {
  if (!model.scenes.empty()) return gltf_item(model.scenes, std::max(model.defaultScene, 0), "scene").nodes;
  std::vector<int> children;
  for (const tinygltf::Node& node : model.nodes)
    children.insert(children.end(), node.children.begin(), node.children.end());
  std::ranges::sort(children);
  std::vector<int> roots;
  for (int node = 0; node < std::ssize(model.nodes); ++node) {
    if (!std::ranges::binary_search(children, node)) roots.push_back(node);
  }
  return roots;
}

}  // namespace

Scene import_gltf(const LevelSource& source) {
  Scene scene;
  const tinygltf::Model model = open_gltf(source.file, source.bytes, scene.room_graph);
  for (const tinygltf::Material& material : model.materials) scene.materials.push_back(read_material(material));
  read_images(source.file, source.bytes, model, scene);
  std::vector<int> first_primitives{0};
  for (const tinygltf::Mesh& mesh : model.meshes)
    first_primitives.push_back(first_primitives.back() + static_cast<int>(mesh.primitives.size()));

  struct Pending {
    int node;
    int parent;
    Transform above;
  };
  std::vector<Pending> stack;
  const auto push_in_order = [&](const std::vector<int>& nodes, int parent, const Transform& above) {
    std::for_each(nodes.rbegin(), nodes.rend(), [&](int node) { stack.push_back({node, parent, above}); });
  };
  push_in_order(root_nodes(model), -1, Transform::Identity());
  std::vector<bool> seen(model.nodes.size());
  while (!stack.empty()) {
    const Pending next = stack.back();
    stack.pop_back();
    const tinygltf::Node& node = gltf_item(model.nodes, next.node, "node");
    if (seen[next.node]) throw InputError(fmt::format("node {} is its own ancestor, or has two parents", next.node));
    seen[next.node] = true;

    const Transform transform = next.above * local_transform(node);
    const tinygltf::Value light = member(extension(node, "KHR_lights_punctual"), "light");
    if (light.IsNumber()) {
      scene.lights.push_back(
          read_light(gltf_item(model.lights, light.GetNumberAsInt(), "light"), node.name, transform));
    }
    push_in_order(node.children, static_cast<int>(scene.nodes.size()), transform);
    scene.nodes.push_back({node.name, next.parent, to_vec3(transform.translation()),
                           read_parts(model, node, transform, first_primitives), read_extras(node.extras),
                           node.mesh < 0 && (light.IsNumber() || node.camera >= 0)});
  }
  return scene;
}

std::vector<PlacedNode> placed_nodes(const tinygltf::Model& model) {
  std::vector<PlacedNode> placed;
  std::vector<std::pair<int, int>> stack;
  const auto push_in_order = [&](const std::vector<int>& nodes, int parent) {
    std::for_each(nodes.rbegin(), nodes.rend(), [&](int node) { stack.emplace_back(node, parent); });
  };
  push_in_order(root_nodes(model), -1);
  while (!stack.empty()) {
    const auto [index, parent] = stack.back();
    stack.pop_back();
    const tinygltf::Node& node = gltf_item(model.nodes, index, "node");
    const Transform above = parent < 0 ? Transform::Identity() : placed[parent].transform;
    push_in_order(node.children, static_cast<int>(placed.size()));
    placed.push_back({index, parent, above * local_transform(node), instances_of(model, node)});
  }
  return placed;
}

}  // namespace levelproof
