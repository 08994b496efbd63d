#include <assimp/scene.h>
#include <fmt/core.h>

#include "core/text.h"
#include "formats/assimp/assimp_scene.h"
#include "formats/assimp/fbx_outline.h"

namespace levelproof {
namespace {

constexpr double centimetres_in_a_metre = 100;

FileAxes axes_of(const aiScene& file) {
  std::int32_t axis = 1;
  std::int32_t sign = 1;
  float centimetres = 1;
  if (file.mMetaData != nullptr) {
    file.mMetaData->Get("UpAxis", axis);
    file.mMetaData->Get("UpAxisSign", sign);
    file.mMetaData->Get("UnitScaleFactor", centimetres);
  }
  const Vec3 along = axis == 0 ? Vec3{1, 0, 0} : axis == 2 ? Vec3{0, 0, 1} : up(1);
  // By way of its digits, so that the float nearest to 2.54 is 2.54 again.
  const double exact = parse_number(fmt::format("{}", centimetres)).value_or(0);
  return {exact / centimetres_in_a_metre, sign < 0 ? -along : along};
}

}  // namespace

Scene import_fbx(const LevelSource& source) {
  const bool is_binary = source.bytes.starts_with("Kaydara FBX Binary");
  const std::string text = is_binary ? "" : decode_text(source.bytes);
  const std::string_view bytes = is_binary ? source.bytes : text;
  (is_binary ? check_binary_fbx : check_text_fbx)(bytes);
  const std::shared_ptr<const aiScene> file = read_with_assimp(bytes, "fbx");
  return scene_of(*file, axes_of(*file), source);
}

}  // namespace levelproof
