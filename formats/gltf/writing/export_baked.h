// Rewrites a glTF level with a second UV set for its lightmaps, and with its static meshes merged into batches.
#pragma once

#include <string>
#include <vector>

#include "formats/importers.h"

namespace levelproof {

// The member of the asset's extras that describes the atlases.
inline constexpr const char* lightmaps_key = "levelproof_lightmaps";
inline constexpr int lightmaps_format = 1;

struct MappedTriangle {
  int atlas = 0;
  std::array<std::array<float, 2>, 3> corners{};  // UVs, with v running down
};

struct BakedLevel {
  const Level& level;
  std::vector<std::vector<MappedTriangle>> triangles{};  // by mesh; none for a mesh that is not drawn
  std::vector<int> rooms{};                              // by mesh: meshes of one room may share a batch; -1 for none
  std::vector<bool> is_unbatchable{};                    // by mesh: it is static, but must not be batched
  std::vector<Light> added_lights{};                     // point lights of the level that its file lacks
  std::string description{};                             // JSON, for the asset's extras
};

struct BakedGlb {
  std::string bytes{};
  int batches = 0;
  int batched_meshes = 0;
  std::vector<std::string> notes{};  // on what could not be carried over
};

// `source` is the glTF or GLB that the level was read from. Throws an InputError without the file's name.
[[nodiscard]] BakedGlb export_baked(const LevelSource& source, const BakedLevel& baked);

}  // namespace levelproof
