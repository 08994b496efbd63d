// Finds values in a glTF's JSON, before tinygltf reads it or while it is rewritten.
#pragma once

#include <nlohmann/json.hpp>
#include <string_view>
#include <vector>

namespace levelproof {

// The values at the end of a path of member names, in which `*` stands for every member or element.
[[nodiscard]] std::vector<nlohmann::json*> values_at(nlohmann::json& document, std::string_view path);

}  // namespace levelproof
