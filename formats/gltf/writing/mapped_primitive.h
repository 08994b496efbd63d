// Builds a glTF primitive with lightmap UVs from the triangles of other primitives, for export_baked.cpp.
#pragma once

#include <Eigen/Geometry>
#include <map>

#include "formats/gltf/writing/editor.h"
#include "formats/gltf/writing/export_baked.h"

namespace levelproof {

// The vertices of a primitive, by the names that its attributes have once the lightmap is TEXCOORD_1.
class SourceVertices {
 public:
  struct Attribute {
    int width = 0;
    std::vector<double> values{};
  };

  // With `was_baked`, its TEXCOORD_1 is an earlier lightmap's, and is dropped. Otherwise later sets move up by one.
  SourceVertices(const tinygltf::Model& model, const tinygltf::Primitive& primitive, bool was_baked);

  void transform(const Eigen::Affine3d& by);
  [[nodiscard]] const std::map<std::string, Attribute>& attributes() const { return attributes_; }
  // Primitives can be joined if this is the same.
  [[nodiscard]] std::string signature() const;

 private:
  std::map<std::string, Attribute> attributes_;
};

class MappedPrimitive {
 public:
  // `source_number` differs between sources. A vertex is split only where its lightmap UVs differ.
  void add(const SourceVertices& source, int source_number, const std::array<std::uint32_t, 3>& corners,
           const MappedTriangle& mapped);
  // The primitive's JSON, without a material.
  [[nodiscard]] nlohmann::json write(GltfEditor& editor) const;

 private:
  std::map<std::string, std::vector<float>> values_;
  std::vector<std::uint32_t> indices_;
  std::map<std::tuple<int, std::uint32_t, std::array<float, 2>>, std::uint32_t> vertices_;
};

}  // namespace levelproof
