// Reading FBX and Collada with Assimp. It trusts its input, so each importer first checks what it would choke on.
#pragma once

#include <map>
#include <memory>

#include "formats/importers.h"

struct aiScene;

namespace levelproof {

struct FileAxes {
  double unit = 1;  // m
  Vec3 up{0, 1, 0};
};

// `format` is a file extension without its dot. Assimp gets these bytes, and may open no file.
[[nodiscard]] std::shared_ptr<const aiScene> read_with_assimp(std::string_view bytes, const char* format);

// In the file's own units and axes, unless its up is neither +y nor +z; it is then turned so that +y is.
[[nodiscard]] Scene scene_of(const aiScene& file, const FileAxes& axes, const LevelSource& source);

using UserProperties = std::map<std::string, std::string>;

// Adds the lines `key = value` that 3ds Max keeps as one text.
void add_property_lines(std::string text, UserProperties& properties);
[[nodiscard]] NodeExtras extras_from(const UserProperties& properties);

}  // namespace levelproof
