#include "app/commands/bake_folder.h"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "app/files.h"
#include "core/text.h"
#include "formats/gltf/writing/export_baked.h"

namespace levelproof {
namespace {

namespace fs = std::filesystem;

std::vector<std::string> names_in_bake(std::size_t atlases) {
  std::vector<std::string> names{bake_record_name, baked_level_name};
  names.reserve(names.size() + atlases);
  for (std::size_t atlas = 0; atlas < atlases; ++atlas) names.push_back(atlas_name(atlas));
  return names;
}

// Only the number of atlases is taken from the record, and never a path.
std::vector<std::string> names_in_earlier_bake(const fs::path& folder) {
  const fs::path file = folder / bake_record_name;
  std::error_code ignored;
  if (!fs::is_regular_file(file, ignored)) return {};
  const auto record =
      nlohmann::json::parse(with_error_context(file.string(), [&] { return read_bytes(file); }), nullptr, false);
  const auto has = [&](const char* key, const nlohmann::json& value) {
    return record.contains(key) && record[key] == value;
  };
  if (!has("format", lightmaps_format) || !has("glb", baked_level_name) || !record.contains("atlases")) return {};
  return names_in_bake(record["atlases"].size());
}

}  // namespace

std::string atlas_name(std::size_t atlas) { return fmt::format("lightmap_{}.png", atlas); }

void refuse_to_overwrite(const fs::path& folder, const fs::path& level, std::size_t atlases) {
  std::error_code ignored;
  if (fs::equivalent(folder / baked_level_name, level, ignored))
    throw InputError(
        fmt::format("{}: the bake would replace its own input; give --out another folder", level.string()));
  const std::vector<std::string> earlier = names_in_earlier_bake(folder);
  for (const std::string& name : names_in_bake(atlases)) {
    if (fs::exists(folder / name, ignored) && std::ranges::find(earlier, name) == earlier.end()) {
      throw InputError(fmt::format(
          "{}: it is not from an earlier bake, so it is not replaced; move it, or give --out another folder",
          (folder / name).string()));
    }
  }
}

void write_bake(const fs::path& folder, const std::string& glb, const std::vector<std::string>& pngs,
                const std::string& record) {
  const std::vector<std::string> earlier = names_in_earlier_bake(folder);
  for (std::size_t atlas = 0; atlas < pngs.size(); ++atlas) write_file(folder / atlas_name(atlas), pngs[atlas]);
  write_file(folder / baked_level_name, glb);
  write_file(folder / bake_record_name, record);
  std::error_code ignored;
  for (std::size_t spare = names_in_bake(pngs.size()).size(); spare < earlier.size(); ++spare)
    fs::remove(folder / earlier[spare], ignored);
}

}  // namespace levelproof
