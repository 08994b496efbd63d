// Loads a level: picks the importer by the file's extension, applies the sidecar, assembles the scene and validates it.
#include <fmt/core.h>

#include "core/text.h"
#include "formats/importers.h"
#include "formats/navmesh_file.h"
#include "formats/read_scene.h"
#include "formats/sidecar.h"
#include "level/scene.h"

namespace levelproof {
namespace {

struct Importer {
  std::string_view extension;
  Scene (*read)(const LevelSource& source);
};

constexpr std::array importers{
    Importer{".glb", import_gltf},          Importer{".gltf", import_gltf},
    Importer{".obj", import_obj},           Importer{".bsp", import_bsp},
    Importer{".pk3", import_pk3},           Importer{".fbx", import_fbx},
    Importer{".dae", import_collada},       Importer{".tmx", import_tiled},
    Importer{".tmj", import_tiled},         Importer{".xml", import_tiled},
    Importer{".ldtk", import_ldtk},         Importer{".ldtkl", import_ldtk},
    Importer{".json", import_json},         Importer{".txt", import_text_map},
    Importer{".map", import_text_map},      Importer{".csv", import_csv},
    Importer{".tsv", import_csv},           Importer{".3dmap", import_voxel_map},
    Importer{".png", import_png},           Importer{".raw", import_raw_heightmap},
    Importer{".r16", import_raw_heightmap}, Importer{".r8", import_raw_heightmap},
};

const Importer& importer_for(const std::filesystem::path& file) {
  const std::string extension = lower_case(file.extension().string());
  std::string known;
  for (const Importer& importer : importers) {
    if (importer.extension == extension) return importer;
    known += fmt::format("{}{}", known.empty() ? "" : ", ", importer.extension);
  }
  throw InputError(fmt::format("unknown kind of level file; the name must end in one of {}", known));
}

}  // namespace

Scene read_scene(const std::filesystem::path& file, const ImportOptions& options) {
  const std::string bytes = read_bytes(file);
  const Importer& importer = importer_for(file);
  if (bytes.empty()) throw InputError("the file is empty");
  if (bytes.starts_with("version https://git-lfs")) {
    throw InputError("this is a Git LFS pointer, not the level; run `git lfs pull`");
  }
  const ImportRules& rules = options.rules ? *options.rules : default_import_rules();
  const std::optional<double> scale = options.frame.scale != 1 ? options.frame.scale : rules.scale;
  return importer.read({file, bytes, rules, scale, options.player_size, node_changes_for(file)});
}

Level load_level(const std::filesystem::path& file, const ImportOptions& options) {
  return load_level(file, options, [](Scene& /*scene*/) {});
}

Level load_level(const std::filesystem::path& file, const ImportOptions& options,
                 const std::function<void(Scene&)>& inspect) {
  return with_error_context(file.string(), [&] {
    Level level = assemble_file(read_scene(file, options), file, options, [&](Scene& scene, const Frame& frame) {
      if (const std::optional<std::filesystem::path> sidecar = sidecar_of(file)) apply_sidecar(*sidecar, frame, scene);
      inspect(scene);
    });
    level.name = file.string();
    add_navmesh_file(level, file, options);
    validate(level);
    return level;
  });
}

}  // namespace levelproof
