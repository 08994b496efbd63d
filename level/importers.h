// The readers of level files. Each has a row in the table in import.cpp.
#pragma once

#include <filesystem>
#include <string>

#include "level/scene.h"

namespace levelproof {

[[nodiscard]] const ImportRules& default_import_rules();

struct LevelSource {
  std::filesystem::path file;
  const std::string& bytes;
  const ImportRules& rules = default_import_rules();
};

// They throw an InputError that gives the cause alone.
[[nodiscard]] Scene import_bsp(const LevelSource& source);
[[nodiscard]] Scene import_gltf(const LevelSource& source);
[[nodiscard]] Scene import_obj(const LevelSource& source);
[[nodiscard]] Scene import_pk3(const LevelSource& source);

}  // namespace levelproof
