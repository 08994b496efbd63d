#include "formats/gltf/writing/mapped_primitive.h"

#include <fmt/core.h>

#include "core/text.h"

namespace levelproof {
namespace {

constexpr std::string_view uv_prefix = "TEXCOORD_";
constexpr const char* first_uvs = "TEXCOORD_0";
constexpr const char* lightmap_uvs = "TEXCOORD_1";
constexpr int widest_attribute = 4;

std::string moved_up(const std::string& name) {
  const double set = name.starts_with(uv_prefix) ? parse_number(name.substr(uv_prefix.size())).value_or(0) : 0;
  return set >= 1 ? fmt::format("{}{}", uv_prefix, set + 1) : name;
}

int width_of(const std::string& name, const tinygltf::Accessor& accessor) {
  if (name == "POSITION" || name == "NORMAL") return 3;
  if (name == "TANGENT") return 4;
  return std::clamp(tinygltf::GetNumComponentsInType(accessor.type), 1, widest_attribute);
}

}  // namespace

SourceVertices::SourceVertices(const tinygltf::Model& model, const tinygltf::Primitive& primitive, bool was_baked) {
  const std::size_t count = gltf_item(model.accessors, primitive.attributes.at("POSITION"), "accessor").count;
  for (const auto& [name, index] : primitive.attributes) {
    // Only meshes without a skin come here, and joints may not be floats.
    if ((was_baked && name == lightmap_uvs) || name.starts_with("JOINTS_") || name.starts_with("WEIGHTS_")) continue;
    const tinygltf::Accessor& accessor = gltf_item(model.accessors, index, "accessor");
    if (accessor.count != count)
      throw InputError(
          fmt::format("accessor {} has {} values of {} for {} vertices", index, accessor.count, name, count));
    const int width = width_of(name, accessor);
    attributes_[was_baked ? name : moved_up(name)] = {width, read_accessor(model, index, width)};
  }
}

void SourceVertices::transform(const Eigen::Affine3d& by) {
  const double determinant = by.linear().determinant();
  const Eigen::Matrix3d for_normals =
      determinant == 0 ? by.linear() : Eigen::Matrix3d(by.linear().inverse().transpose());
  for (auto& [name, attribute] : attributes_) {
    if (name != "POSITION" && name != "NORMAL" && name != "TANGENT") continue;
    for (std::size_t i = 0; i < attribute.values.size(); i += attribute.width) {
      Eigen::Map<Eigen::Vector3d> vector(&attribute.values[i]);
      const Eigen::Vector3d old = vector;
      if (name == "POSITION") vector = by * old;
      if (name == "NORMAL") vector = (for_normals * old).normalized();
      if (name == "TANGENT") vector = (by.linear() * old).normalized();
      if (name == "TANGENT" && determinant < 0) attribute.values[i + 3] *= -1;
    }
  }
}

std::string SourceVertices::signature() const {
  std::string signature;
  for (const auto& [name, attribute] : attributes_) signature += fmt::format("{}:{} ", name, attribute.width);
  return signature;
}

void MappedPrimitive::add(const SourceVertices& source, int source_number, const std::array<std::uint32_t, 3>& corners,
                          const MappedTriangle& mapped) {
  for (std::size_t i = 0; i < corners.size(); ++i) {
    const auto [entry, is_new] =
        vertices_.try_emplace({source_number, corners[i], mapped.corners[i]}, vertices_.size());
    indices_.push_back(entry->second);
    if (!is_new) continue;
    for (const auto& [name, attribute] : source.attributes()) {
      const double* first = &attribute.values.at(corners[i] * attribute.width);
      std::copy_n(first, attribute.width, std::back_inserter(values_[name]));
    }
    std::ranges::copy(mapped.corners[i], std::back_inserter(values_[lightmap_uvs]));
  }
}

nlohmann::json MappedPrimitive::write(GltfEditor& editor) const {
  nlohmann::json attributes;
  for (const auto& [name, values] : values_)
    attributes[name] =
        editor.add_attribute(values, static_cast<int>(values.size() / vertices_.size()), name == "POSITION");
  // glTF allows no second set without a first.
  if (!attributes.contains(first_uvs)) attributes[first_uvs] = attributes[lightmap_uvs].get<int>();
  return {{"attributes", attributes}, {"indices", editor.add_indices(indices_)}};
}

}  // namespace levelproof
