// Parses a profile from TOML text, and names the values of its enumerations. The .cpp also defines `load_profile`.
#pragma once

#include "level/profile.h"

namespace levelproof {

// Each is in the order of its enumeration.
inline constexpr std::array<std::string_view, 4> locomotion_names{"walk", "fly", "crawl", "slither"};
inline constexpr std::array<std::string_view, 2> shape_names{"capsule", "box"};
inline constexpr std::array<std::string_view, 3> rig_names{"planned", "spring-arm", "first-person"};
inline constexpr std::array<std::string_view, 3> severity_names{"off", "warning", "error"};

// Whether a key, or KEY=VALUE, is in `gates`, `diff` or `waivers`. These share the file but are not part of a profile.
[[nodiscard]] bool is_in_policy_table(std::string_view key);

// From the text of a profile, and that of each device. Throws an InputError that begins with `source`.
[[nodiscard]] Profile parse_profile(const std::string& source, const std::string& text,
                                    const std::vector<std::string>& devices);

// The profile as TOML, with these settings in it. `load_profile` must have accepted both.
[[nodiscard]] std::string profile_text_with(const std::filesystem::path& file,
                                            const std::vector<std::string>& overrides);

}  // namespace levelproof
