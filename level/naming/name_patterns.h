// Gives roles, such as "spawn", to nodes by the wildcard patterns in a profile's `[names]` table or in a sidecar.
#pragma once

#include <map>

#include "level/scene.h"

namespace levelproof {

// Matches without regard to case, and returns what each `*` captured. An editor's suffix, such as `.001`, is ignored
// unless the pattern needs it.
[[nodiscard]] std::optional<std::vector<std::string>> match_name(std::string_view pattern, std::string_view name);

// Throws an InputError unless the role is valid. A `*` in it may stand for anything.
void require_role(std::string_view role);

// Replaces each `*` of the role with the next capture.
[[nodiscard]] std::string substitute_captures(std::string_view role, const std::vector<std::string>& captures);

struct PatternRole {
  std::string role;
  std::string pattern;
};

// Of the patterns that match, the one with the most literal characters wins.
[[nodiscard]] std::optional<PatternRole> role_by_pattern(const std::map<std::string, std::string>& roles,
                                                         std::string_view name);

// Gives a role to each node that has none and is no light or camera.
void apply_name_patterns(const std::map<std::string, std::string>& roles, Scene& scene);

}  // namespace levelproof
