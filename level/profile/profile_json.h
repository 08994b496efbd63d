// Converts a whole profile to and from JSON, for replays and batch plans. The JSON has the tables and keys of the TOML,
// a list of `devices`, and null for infinity.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "level/profile.h"

namespace levelproof {

// Writes every setting, so that the result does not depend on any release's defaults or built-in devices.
[[nodiscard]] nlohmann::ordered_json write_profile(const Profile& profile);

// Throws an InputError that names the key.
[[nodiscard]] Profile read_profile(const nlohmann::ordered_json& json);

}  // namespace levelproof
