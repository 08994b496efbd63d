// Checks that a glTF has a number wherever it needs one. tinygltf drops any other value without a word, and so moves a
// node with a null in its translation to the origin.
#pragma once

#include <nlohmann/json.hpp>

namespace levelproof {

// Throws an InputError that names the item and the member. An index such as 3.0 becomes 3.
void require_numbers(nlohmann::json& document);

}  // namespace levelproof
