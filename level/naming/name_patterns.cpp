#include "level/naming/name_patterns.h"

#include <fmt/core.h>

#include "core/text.h"
#include "level/naming/engine_names.h"
#include "level/naming/naming.h"

namespace levelproof {
namespace {

// Each `*` but the last matches as little as it can, so there is no backtracking.
std::optional<std::vector<std::string>> match_exactly(std::string_view pattern, std::string_view name) {
  std::vector<std::string> captures;
  std::size_t star = pattern.find('*');
  if (star == std::string_view::npos) return pattern == name ? std::optional(captures) : std::nullopt;
  if (!name.starts_with(pattern.substr(0, star))) return std::nullopt;
  name.remove_prefix(star);
  while (star != std::string_view::npos) {
    pattern.remove_prefix(star + 1);
    star = pattern.find('*');
    const std::string_view fixed = pattern.substr(0, star);
    const bool is_last = star == std::string_view::npos;
    const std::size_t at = is_last ? name.rfind(fixed) : name.find(fixed);
    if (at == std::string_view::npos || (is_last && !name.ends_with(fixed))) return std::nullopt;
    captures.emplace_back(name.substr(0, at));
    name.remove_prefix(at + fixed.size());
  }
  return captures;
}

bool means_something(std::string_view role) {
  const NameMeaning meaning = read_name(role, {});
  return !meaning.pattern.empty() || !meaning.category.empty() || !read_mesh_role(role).pattern.empty();
}

std::ptrdiff_t letters_of(const std::string& pattern) { return std::ssize(pattern) - std::ranges::count(pattern, '*'); }

}  // namespace

std::optional<std::vector<std::string>> match_name(std::string_view pattern, std::string_view name) {
  const std::string wanted = lower_case(pattern);
  const auto captures = match_exactly(wanted, plain_name(name));
  return captures ? captures : match_exactly(wanted, lower_case(name));
}

void require_role(std::string_view role) {
  const auto fits = [&](const char* filling) {
    return means_something(substitute_captures(role, {role.size(), filling}));
  };
  if (role.starts_with('*') || fits("a") || fits("x_a")) return;
  throw InputError(fmt::format(
      R"('{}' is no role; give a marker's name such as "spawn" or "key_red", or one of "collider", "navmesh", )"
      R"("ignore" and "geometry")",
      role));
}

std::string substitute_captures(std::string_view role, const std::vector<std::string>& captures) {
  std::string filled;
  auto capture = captures.begin();
  for (const char letter : role) {
    if (letter != '*') {
      filled += letter;
    } else if (capture != captures.end()) {
      filled += *capture++;
    }
  }
  return filled;
}

std::optional<PatternRole> role_by_pattern(const std::map<std::string, std::string>& roles, std::string_view name) {
  std::optional<PatternRole> best;
  for (const auto& [pattern, role] : roles) {
    if (best && letters_of(pattern) <= letters_of(best->pattern)) continue;
    if (const auto captures = match_name(pattern, name)) best = {substitute_captures(role, *captures), pattern};
  }
  return best;
}

void apply_name_patterns(const std::map<std::string, std::string>& roles, Scene& scene) {
  for (SceneNode& node : scene.nodes) {
    if (!node.extras.role.empty() || node.is_never_marker) continue;
    if (const std::optional<PatternRole> found = role_by_pattern(roles, node.name)) {
      // An Unreal collider's name contains that of its mesh, and must not become a second marker.
      if (found->pattern.starts_with('*') && read_engine_name(node.name, "").hull == HullForm::EachPiece) continue;
      node.extras.role = found->role;
      node.rule = fmt::format("pattern \"{}\"", found->pattern);
    }
  }
}

}  // namespace levelproof
