// A project's own names for its markers.
#pragma once

#include <map>

#include "level/scene.h"

namespace levelproof {

// What each `*` of the pattern stands for, if it fits the name in any letter case. An editor's suffix is left out
// unless the pattern needs it.
[[nodiscard]] std::optional<std::vector<std::string>> match_name(std::string_view pattern, std::string_view name);

// Throws an InputError unless the role means something. A `*` in it may stand for anything.
void require_role(std::string_view role);

// The role with each `*` replaced by what the pattern's stood for.
[[nodiscard]] std::string filled_role(std::string_view role, const std::vector<std::string>& captures);

struct PatternRole {
  std::string role;
  std::string pattern;
};

// Of the patterns that fit, the one with the most letters of its own decides.
[[nodiscard]] std::optional<PatternRole> role_by_pattern(const std::map<std::string, std::string>& roles,
                                                         std::string_view name);

// Gives a role to each node that has none and is no light or camera.
void apply_name_patterns(const std::map<std::string, std::string>& roles, Scene& scene);

}  // namespace levelproof
