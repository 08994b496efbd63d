#include "app/options.h"

#include <fmt/core.h>

#include "level/text.h"

namespace levelproof {
namespace {

constexpr const char* project_profile = "levelproof.toml";

Vec3 parse_point(const std::string& text, std::string_view option) {
  std::vector<double> numbers;
  const std::vector<std::string_view> words = split(text, ", ()[]");
  for (const std::string_view word : words) {
    if (const std::optional<double> number = parse_number(word)) numbers.push_back(*number);
  }
  if (words.size() != 3 || numbers.size() != 3) {
    throw InputError(fmt::format("--{} {}: expected three numbers, as in --{} 1.5,0,-2", option, text, option));
  }
  return {numbers[0], numbers[1], numbers[2]};
}

void add_markers(Level& level, MarkerKind kind, const std::vector<std::string>& points) {
  const std::string stem(name_of(kind));
  int number = 1;
  for (const std::string& point : points) {
    std::string name = stem;
    while (std::ranges::find(level.markers, name, &Marker::name) != level.markers.end())
      name = fmt::format("{}_{}", stem, ++number);
    level.markers.push_back(
        {.name = name, .kind = kind, .position = level.frame.to_level(parse_point(point, stem)), .rule = "--" + stem});
  }
}

void remove_player_spawns(Level& level) {
  const auto is_spawn = [](const Marker& marker) {
    return marker.kind == MarkerKind::Spawn && marker.body == player_body;
  };
  for (Mesh& mesh : level.meshes) {
    if (mesh.door >= 0)
      mesh.door -= static_cast<int>(std::count_if(level.markers.begin(), level.markers.begin() + mesh.door, is_spawn));
  }
  std::erase_if(level.markers, is_spawn);
}

}  // namespace

Profile profile_of(const Options& options) {
  if (options.profile == "default") return load_profile({}, options.overrides);
  std::error_code ignored;
  const bool uses_project_profile = options.profile.empty() && std::filesystem::exists(project_profile, ignored);
  if (uses_project_profile) fmt::print(stderr, "levelproof: using ./{}\n", project_profile);
  return load_profile(uses_project_profile ? project_profile : options.profile, options.overrides);
}

Level level_of(const Options& options, const Profile& profile) {
  if (!(options.scale > 0 && std::isfinite(options.scale)))
    throw InputError("--scale must be a number of metres above 0");
  ImportOptions import{{options.scale, lower_case(options.up_axis) == "z" ? UpAxis::Z : UpAxis::Y}, {}};
  for (const auto& entry : profile.bodies) import.bodies.push_back(entry.first);
  Level level = load_level(options.level, import);
  if (!options.spawns.empty()) remove_player_spawns(level);
  add_markers(level, MarkerKind::Spawn, options.spawns);
  add_markers(level, MarkerKind::Goal, options.goals);
  return level;
}

}  // namespace levelproof
