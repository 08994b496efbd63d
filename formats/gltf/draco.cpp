// Decodes KHR_draco_mesh_compression, after checking each stream's declared size against the limits.
#include <draco/compression/decode.h>
#include <draco/compression/point_cloud/point_cloud_decoder.h>
#include <draco/core/varint_decoding.h>
#include <draco/metadata/metadata_decoder.h>
#include <fmt/core.h>

#include "core/input_limits.h"
#include "core/text.h"
#include "formats/gltf/compression.h"
#include "formats/gltf/document.h"
#include "formats/gltf/extras.h"

namespace levelproof {
namespace {

constexpr const char* damaged = "it is damaged or cut short";
// Draco merges vertices, so a primitive without indices can have more triangles than vertices: typically twice as many.
constexpr double max_triangles_per_vertex = 4;

struct PackedPrimitive {
  tinygltf::Primitive& primitive;
  std::string label;
  std::span<const unsigned char> bytes;
};

draco::DecoderBuffer reader_of(std::span<const unsigned char> bytes) {
  draco::DecoderBuffer buffer;
  buffer.Init(reinterpret_cast<const char*>(bytes.data()), bytes.size());
  return buffer;
}

// The counts that the stream's header claims. The decoder allocates for all of them before it reads on.
SceneCost claim_of(std::span<const unsigned char> bytes) {
  draco::DecoderBuffer buffer = reader_of(bytes);
  draco::DracoHeader header{};
  if (!draco::PointCloudDecoder::DecodeHeader(&buffer, &header).ok() || header.encoder_type != draco::TRIANGULAR_MESH)
    throw InputError("it is no mesh");
  if (header.version_major != 2 || header.version_minor != 2)
    throw InputError(
        fmt::format("it has version {}.{}, and glTF uses 2.2", header.version_major, header.version_minor));
  draco::GeometryMetadata metadata;
  if ((header.flags & METADATA_FLAG_MASK) != 0 && !draco::MetadataDecoder().DecodeGeometryMetadata(&buffer, &metadata))
    throw InputError(damaged);
  std::uint8_t traversal = 0;
  std::uint32_t faces = 0;
  std::uint32_t points = 0;
  const bool is_read =
      header.encoder_method == draco::MESH_EDGEBREAKER_ENCODING
          ? buffer.Decode(&traversal) && draco::DecodeVarint(&points, &buffer) && draco::DecodeVarint(&faces, &buffer)
          : draco::DecodeVarint(&faces, &buffer) && draco::DecodeVarint(&points, &buffer);
  if (!is_read) throw InputError(damaged);
  return {.triangles = static_cast<double>(faces), .vertices = static_cast<double>(points)};
}

// The scene was checked against the limits by its accessors' counts, so the stream may not hold more.
void require_as_declared(const tinygltf::Model& model, const tinygltf::Primitive& primitive, const SceneCost& claim) {
  const auto count_of = [&](int accessor) {
    return static_cast<double>(gltf_item(model.accessors, accessor, "accessor").count);
  };
  const double vertices = count_of(primitive.attributes.at("POSITION"));
  const double corners = primitive.indices >= 0 ? count_of(primitive.indices) : 3 * max_triangles_per_vertex * vertices;
  const double triangles = primitive.mode == TINYGLTF_MODE_TRIANGLE_STRIP ? corners : corners / 3;
  if (claim.triangles > triangles || claim.vertices > std::max(vertices, corners)) {
    throw InputError(fmt::format("it claims {:.0f} triangles and {:.0f} vertices, more than its accessors have",
                                 claim.triangles, claim.vertices));
  }
}

int component_type_of(draco::DataType type) {
  switch (type) {
    case draco::DT_INT8:
      return TINYGLTF_COMPONENT_TYPE_BYTE;
    case draco::DT_UINT8:
      return TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE;
    case draco::DT_INT16:
      return TINYGLTF_COMPONENT_TYPE_SHORT;
    case draco::DT_UINT16:
      return TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT;
    case draco::DT_UINT32:
      return TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT;
    case draco::DT_FLOAT32:
      return TINYGLTF_COMPONENT_TYPE_FLOAT;
    default:
      throw InputError("an attribute has a type that is not part of glTF");
  }
}

int add_accessor(tinygltf::Model& model, tinygltf::Accessor accessor, std::vector<unsigned char> data) {
  tinygltf::BufferView& view = model.bufferViews.emplace_back();
  view.buffer = static_cast<int>(model.buffers.size());
  view.byteLength = data.size();
  model.buffers.emplace_back().data = std::move(data);
  accessor.bufferView = static_cast<int>(model.bufferViews.size()) - 1;
  accessor.byteOffset = 0;
  accessor.sparse.isSparse = false;
  model.accessors.push_back(std::move(accessor));
  return static_cast<int>(model.accessors.size()) - 1;
}

int add_attribute(tinygltf::Model& model, tinygltf::Accessor accessor, const draco::Mesh& mesh, int id) {
  const draco::PointAttribute* attribute = mesh.GetAttributeByUniqueId(id);
  if (attribute == nullptr || attribute->num_components() != tinygltf::GetNumComponentsInType(accessor.type))
    throw InputError(fmt::format("it has no attribute {} that fits its accessor", id));
  accessor.componentType = component_type_of(attribute->data_type());
  accessor.count = mesh.num_points();
  const auto size = static_cast<std::size_t>(attribute->byte_stride());
  std::vector<unsigned char> data(accessor.count * size);
  for (std::uint32_t point = 0; point < mesh.num_points(); ++point) {
    const draco::AttributeValueIndex value = attribute->mapped_index(draco::PointIndex(point));
    if (value.value() >= attribute->size()) throw InputError(damaged);
    attribute->GetValue(value, &data[point * size]);
  }
  return add_accessor(model, std::move(accessor), std::move(data));
}

int add_indices(tinygltf::Model& model, const draco::Mesh& mesh) {
  tinygltf::Accessor accessor;
  accessor.type = TINYGLTF_TYPE_SCALAR;
  accessor.componentType = TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT;
  accessor.count = 3 * std::size_t{mesh.num_faces()};
  constexpr std::size_t size = 3 * sizeof(std::uint32_t);
  std::vector<unsigned char> data(mesh.num_faces() * size);
  for (std::uint32_t face = 0; face < mesh.num_faces(); ++face) {
    const draco::Mesh::Face& points = mesh.face(draco::FaceIndex(face));
    const std::array<std::uint32_t, 3> corners{points[0].value(), points[1].value(), points[2].value()};
    std::memcpy(&data[face * size], corners.data(), size);
  }
  return add_accessor(model, std::move(accessor), std::move(data));
}

void unpack(tinygltf::Model& model, const PackedPrimitive& packed) {
  draco::DecoderBuffer buffer = reader_of(packed.bytes);
  draco::Mesh mesh;
  if (!draco::Decoder().DecodeBufferToGeometry(&buffer, &mesh).ok()) throw InputError(damaged);
  tinygltf::Primitive& primitive = packed.primitive;
  const tinygltf::Value& ids = member(extension(primitive.extensions, draco_extension), "attributes");
  if (!index_in(ids, "POSITION")) throw InputError("it has no POSITION");
  for (auto& [name, accessor] : primitive.attributes) {
    if (const std::optional<int> id = index_in(ids, name))
      accessor = add_attribute(model, gltf_item(model.accessors, accessor, "accessor"), mesh, *id);
  }
  primitive.indices = add_indices(model, mesh);
  primitive.mode = TINYGLTF_MODE_TRIANGLES;
}

}  // namespace

void unpack_draco(tinygltf::Model& model) {
  std::vector<PackedPrimitive> primitives;
  SceneCost total;
  for (std::size_t mesh = 0; mesh < model.meshes.size(); ++mesh) {
    for (tinygltf::Primitive& primitive : model.meshes[mesh].primitives) {
      const bool has_faces = primitive.mode >= TINYGLTF_MODE_TRIANGLES && primitive.attributes.contains("POSITION");
      if (!has_faces || !primitive.extensions.contains(draco_extension)) continue;
      const std::string label = fmt::format("the Draco data of mesh {}", mesh);
      with_error_context(label, [&] {
        const int index = index_in(extension(primitive.extensions, draco_extension), "bufferView").value_or(-1);
        const tinygltf::BufferView& view = gltf_item(model.bufferViews, index, "buffer view");
        primitives.push_back({primitive, label, bytes_of(model, view.buffer, view.byteOffset, view.byteLength)});
        const SceneCost claim = claim_of(primitives.back().bytes);
        total.add(claim);
        require_as_declared(model, primitive, claim);
      });
    }
  }
  // The packed bytes must stay where they are while buffers are added.
  static_assert(std::is_nothrow_move_constructible_v<tinygltf::Buffer>);
  for (const PackedPrimitive& packed : primitives) with_error_context(packed.label, [&] { unpack(model, packed); });
}

}  // namespace levelproof
