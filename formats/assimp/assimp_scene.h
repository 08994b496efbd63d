// Reads FBX and Collada with Assimp, and converts the result to a Scene. Assimp trusts its input, so each importer
// first checks for what would crash it.
#pragma once

#include <map>
#include <memory>

#include "formats/assimp/assimp_rig.h"
#include "formats/importers.h"

struct aiScene;

namespace levelproof {

struct FileAxes {
  double unit = 1;  // m
  Vec3 up{0, 1, 0};
};

// `format` is a file extension without its dot. Assimp gets these bytes, and may open no file. `reads_skins` is
// whether it reads an FBX's skins.
[[nodiscard]] std::shared_ptr<const aiScene> read_with_assimp(std::string_view bytes, const char* format,
                                                              bool reads_skins);

// Keeps the file's units and axes. If the file's up is neither +y nor +z, the scene is rotated so that +y is up.
[[nodiscard]] Scene scene_of(const aiScene& file, const FileAxes& axes, FileMotion motion, const LevelSource& source);

using UserProperties = std::map<std::string, std::string>;

// Adds the `key = value` lines that 3ds Max stores in a single string.
void add_property_lines(std::string text, UserProperties& properties);
[[nodiscard]] NodeExtras extras_from(const UserProperties& properties);

}  // namespace levelproof
