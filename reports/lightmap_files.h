// Converts baked light into the forms that an engine loads: PNG atlases, and UVs into them.
#pragma once

#include <string>
#include <vector>

#include "formats/gltf/writing/export_baked.h"
#include "sim/lightmap/bake.h"

namespace levelproof {

struct AtlasImages {
  std::vector<std::string> pngs{};  // 8-bit sRGB
  double white_lx = 1;              // the illuminance that a channel value of 255 stands for
  double clipped_share = 0;         // of the lit texels, those that are brighter
};

[[nodiscard]] AtlasImages images_of(const lightmap::Layout& layout, const lightmap::Baked& baked);

// By mesh and triangle.
[[nodiscard]] std::vector<std::vector<MappedTriangle>> uvs_of(const Level& level, const lightmap::Layout& layout);

}  // namespace levelproof
