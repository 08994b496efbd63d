#include "formats/gltf/numbers.h"

#include <fmt/core.h>

#include "core/text.h"
#include "formats/gltf/json_paths.h"
#include "level/input_error.h"

namespace levelproof {
namespace {

// Where the items of one list hold numbers. Each member is a path for `values_at`, and spaces part them.
struct NumberMembers {
  std::string_view list;
  std::string_view noun;
  std::string_view numbers{};
  std::string_view number_lists{};
  std::string_view whole_numbers{};  // indices, counts and enumerations
};

constexpr std::string_view shape_numbers = "radius height */radius */radiusTop */radiusBottom */height */sizeX */sizeZ";

constexpr std::array number_members{
    NumberMembers{"nodes", "node", "", "translation rotation scale matrix weights children", "mesh skin children/*"},
    NumberMembers{"nodes", "node", "", "extensions/*/motion/linearVelocity extensions/*/motion/angularVelocity",
                  "extensions/KHR_lights_punctual/light extensions/EXT_mesh_gpu_instancing/attributes/* "
                  "extensions/OMI_collider/collider extensions/OMI_physics_shape/shape "
                  "extensions/OMI_physics_body/*/shape extensions/OMI_physics_body/*/collisionFilter "
                  "extensions/KHR_physics_rigid_bodies/*/shape extensions/KHR_physics_rigid_bodies/*/collisionFilter "
                  "extensions/KHR_physics_rigid_bodies/*/geometry/shape "
                  "extensions/KHR_physics_rigid_bodies/*/geometry/node "
                  "extensions/KHR_physics_rigid_bodies/*/geometry/mesh"},
    NumberMembers{"scenes", "scene", "", "nodes", "nodes/*"},
    NumberMembers{"meshes", "mesh", "", "weights",
                  "primitives/*/attributes/* primitives/*/indices primitives/*/mode primitives/*/material "
                  "primitives/*/targets/*/POSITION"},
    NumberMembers{"skins", "skin", "", "joints", "joints/* inverseBindMatrices"},
    NumberMembers{"animations", "animation", "", "",
                  "channels/*/sampler channels/*/target/node samplers/*/input samplers/*/output"},
    NumberMembers{"accessors", "accessor", "", "",
                  "bufferView byteOffset count componentType sparse/count sparse/*/bufferView sparse/*/byteOffset"},
    NumberMembers{"bufferViews", "buffer view", "", "", "buffer byteOffset byteLength byteStride"},
    NumberMembers{"materials", "material", "alphaCutoff extensions/KHR_materials_transmission/transmissionFactor",
                  "pbrMetallicRoughness/baseColorFactor emissiveFactor"},
    NumberMembers{"extensions/KHR_lights_punctual/lights", "light",
                  "intensity range spot/innerConeAngle spot/outerConeAngle", "color"},
    NumberMembers{"extensions/OMI_physics_shape/shapes", "shape", shape_numbers, "size */size"},
    NumberMembers{"extensions/OMI_collider/colliders", "collider", shape_numbers, "size */size"},
    NumberMembers{"extensions/KHR_implicit_shapes/shapes", "shape", shape_numbers, "*/size"},
    NumberMembers{"extensions/KHR_collision_shapes/shapes", "shape", shape_numbers, "*/size */weights"},
};

bool accept_number(nlohmann::json& value) { return value.is_number(); }

bool accept_number_list(nlohmann::json& value) {
  return value.is_array() && std::all_of(value.begin(), value.end(), accept_number);
}

// Godot writes the index 3 as 3.0, which tinygltf would drop.
bool accept_whole_number(nlohmann::json& value) {
  if (!value.is_number_float()) return value.is_number_integer();
  const double number = value.get<double>();
  if (number != std::floor(number) || std::abs(number) > std::numeric_limits<int>::max()) return false;
  value = static_cast<int>(number);
  return true;
}

std::string excerpt_of(const nlohmann::json& value) {
  constexpr std::size_t max_letters = 80;
  const std::string text = value.dump(-1, ' ', true, nlohmann::json::error_handler_t::replace);
  return text.size() > max_letters ? text.substr(0, max_letters) + "..." : text;
}

std::string_view last_name_in(std::string_view path) {
  while (path.ends_with("/*")) path.remove_suffix(2);
  return path.substr(path.rfind('/') + 1);
}

void require_in_items(nlohmann::json& items, std::string_view noun, std::string_view paths,
                      bool (*accept)(nlohmann::json&), std::string_view wanted) {
  for (const std::string_view path : split(paths, " ")) {
    const std::string first(path.substr(0, path.find('/')));
    for (std::size_t index = 0; index < items.size(); ++index) {
      nlohmann::json& item = items[index];
      if (first != "*" && !item.contains(first)) continue;
      for (nlohmann::json* value : values_at(item, path)) {
        if (accept(*value)) continue;
        const bool is_named = item.contains("name") && item["name"].is_string();
        const std::string name =
            is_named ? fmt::format("'{}'", item["name"].get<std::string>()) : std::to_string(index);
        throw InputError(fmt::format("the `{}` of {} {} has {}, where it needs {}", last_name_in(path), noun, name,
                                     excerpt_of(*value), wanted));
      }
    }
  }
}

}  // namespace

void require_numbers(nlohmann::json& document) {
  if (document.contains("scene") && !accept_whole_number(document["scene"]))
    throw InputError(fmt::format("its `scene` has {}, where it needs a whole number", excerpt_of(document["scene"])));
  for (const NumberMembers& members : number_members) {
    for (nlohmann::json* items : values_at(document, members.list)) {
      if (!items->is_array()) continue;
      require_in_items(*items, members.noun, members.numbers, accept_number, "a number");
      require_in_items(*items, members.noun, members.number_lists, accept_number_list, "a list of numbers");
      require_in_items(*items, members.noun, members.whole_numbers, accept_whole_number, "a whole number");
    }
  }
}

}  // namespace levelproof
