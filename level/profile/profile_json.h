// A whole profile as JSON. It has the tables and keys of the TOML, a list of `devices`, and null for infinity.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "level/profile.h"

namespace levelproof {

// It leaves out nothing, so it does not depend on the defaults or the built-in devices of any release.
[[nodiscard]] nlohmann::ordered_json write_profile(const Profile& profile);

// Throws an InputError that names the key.
[[nodiscard]] Profile read_profile(const nlohmann::ordered_json& json);

}  // namespace levelproof
