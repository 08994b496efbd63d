#include "formats/gltf/primitive.h"

#include <fmt/core.h>

#include <numeric>

#include "formats/gltf/document.h"

namespace levelproof {
namespace {

std::vector<std::uint32_t> read_indices(const tinygltf::Model& model, int accessor, std::size_t vertex_count) {
  std::vector<std::uint32_t> indices(accessor < 0 ? vertex_count : 0);
  std::iota(indices.begin(), indices.end(), 0U);
  if (accessor < 0) return indices;
  for (const double index : read_accessor(model, accessor, 1)) {
    if (!(index >= 0 && index < static_cast<double>(vertex_count))) {
      throw InputError(fmt::format("an index is out of range: accessor {} uses vertex {} but its mesh has only {}",
                                   accessor, index, vertex_count));
    }
    indices.push_back(static_cast<std::uint32_t>(index));
  }
  return indices;
}

int mode_of(const tinygltf::Primitive& primitive) {
  return primitive.mode < 0 ? TINYGLTF_MODE_TRIANGLES : primitive.mode;
}

bool has_faces(const tinygltf::Primitive& primitive) {
  return mode_of(primitive) >= TINYGLTF_MODE_TRIANGLES && primitive.attributes.contains("POSITION");
}

}  // namespace

Shape read_primitive(const tinygltf::Model& model, const tinygltf::Primitive& primitive) {
  const int mode = mode_of(primitive);
  Shape shape;
  if (!has_faces(primitive)) return shape;
  if (mode > TINYGLTF_MODE_TRIANGLE_FAN) throw InputError(fmt::format("primitive mode {} is not part of glTF", mode));

  const std::vector<double> xyz = read_accessor(model, primitive.attributes.at("POSITION"), 3);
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

SceneCost cost_of(const tinygltf::Model& model, const tinygltf::Mesh& mesh) {
  const auto count_of = [&](int accessor) {
    return static_cast<double>(gltf_item(model.accessors, accessor, "accessor").count);
  };
  SceneCost cost{.instances = std::max(1.0, static_cast<double>(mesh.primitives.size()))};
  for (const tinygltf::Primitive& primitive : mesh.primitives) {
    if (!has_faces(primitive)) continue;
    const double vertices = count_of(primitive.attributes.at("POSITION"));
    const double corners = primitive.indices < 0 ? vertices : count_of(primitive.indices);
    cost.vertices += vertices;
    cost.triangles += mode_of(primitive) == TINYGLTF_MODE_TRIANGLES ? std::floor(corners / 3) : corners;
  }
  return cost;
}

}  // namespace levelproof
