#include "formats/navmesh_file.h"

#include "core/text.h"
#include "level/mesh/topology.h"
#include "level/profile/import_rules.h"

namespace levelproof {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view stem_placeholder = "{name}";

// A report stores an absolute path. If the project has moved since, the file is looked for beside the level.
fs::path file_named(std::string name, const fs::path& level_file) {
  if (const std::size_t at = name.find(stem_placeholder); at != std::string::npos)
    name.replace(at, stem_placeholder.size(), level_file.stem().string());
  const fs::path file = level_file.parent_path() / name;
  const fs::path beside = level_file.parent_path() / file.filename();
  std::error_code ignored;
  const bool has_moved = fs::path(name).is_absolute() && !fs::exists(file, ignored) && fs::exists(beside, ignored);
  return has_moved ? beside : file;
}

}  // namespace

void add_navmesh_file(Level& level, const fs::path& level_file, const ImportOptions& options) {
  if (!options.rules || options.rules->navmesh.empty()) return;
  const fs::path file = file_named(options.rules->navmesh, level_file);
  ImportRules rules = *options.rules;
  rules.navmesh.clear();
  rules.solid = Solidity::All;
  const Level source = with_error_context("its navmesh", [&] {
    return load_level(file, {options.frame, options.bodies, std::make_shared<ImportRules>(rules)});
  });
  level.navmesh = source.navmesh;
  if (source.navmesh.triangles.empty()) {
    for (const Mesh& mesh : source.meshes) append(level.navmesh, mesh.shape);
  }
  if (level.navmesh.triangles.empty()) throw InputError("its navmesh: " + file.string() + ": there are no triangles");
  level.notes.push_back("the navmesh is from " + file.string());
  level.has_navmesh_file = true;
}

}  // namespace levelproof
