// Declares an importer for each file format. The table in import.cpp maps file extensions to them.
#pragma once

#include <filesystem>
#include <string>

#include "level/profile/import_rules.h"
#include "level/scene.h"

namespace levelproof {

// What an entry of the level's sidecar will do to the nodes that it names.
struct NodeChange {
  std::string node{};  // a name or a pattern
  std::string role{};
  bool moves = false;
  bool launches = false;
  bool shuts = false;
};

struct LevelSource {
  std::filesystem::path file;
  const std::string& bytes;
  const ImportRules& rules = default_import_rules();
  std::optional<double> scale{};  // m in a unit of the file, if the user gave it
  Vec3 player_size = ImportOptions().player_size;
  std::vector<NodeChange> changes{};  // an importer that merges objects keeps these apart
};

// Each throws an InputError without the file's name, which the caller adds.
[[nodiscard]] Scene import_bsp(const LevelSource& source);
[[nodiscard]] Scene import_collada(const LevelSource& source);
[[nodiscard]] Scene import_fbx(const LevelSource& source);
[[nodiscard]] Scene import_gltf(const LevelSource& source);
[[nodiscard]] Scene import_obj(const LevelSource& source);
[[nodiscard]] Scene import_pk3(const LevelSource& source);
[[nodiscard]] Scene import_tiled(const LevelSource& source);
[[nodiscard]] Scene import_ldtk(const LevelSource& source);
[[nodiscard]] Scene import_json(const LevelSource& source);
[[nodiscard]] Scene import_text_map(const LevelSource& source);
[[nodiscard]] Scene import_csv(const LevelSource& source);
[[nodiscard]] Scene import_moving_ai(const LevelSource& source);
[[nodiscard]] Scene import_voxel_map(const LevelSource& source);
[[nodiscard]] Scene import_png(const LevelSource& source);
[[nodiscard]] Scene import_raw_heightmap(const LevelSource& source);

}  // namespace levelproof
