#include "app/options/options.h"

#include <fmt/core.h>

#include "app/chunk_command.h"
#include "app/options/option_values.h"
#include "core/text.h"
#include "formats/navmesh_file.h"
#include "level/jump.h"
#include "level/positions.h"
#include "level/profile/engines.h"
#include "level/profile/profile_keys.h"

namespace levelproof {
namespace {

constexpr const char* project_profile = "levelproof.toml";
constexpr std::string_view generated_prefix = "gen:";
constexpr std::size_t drive_prefix_length = 2;
// This replaces the kind in front of a rule of the user's own recipe.
constexpr std::string_view recipe_prefix = "recipe.";

void add_markers(Level& level, MarkerKind kind, const std::vector<std::string>& points) {
  const std::string stem(name_of(kind));
  int number = 1;
  for (const std::string& point : points) {
    std::string name = stem;
    while (std::ranges::find(level.markers, name, &Marker::name) != level.markers.end())
      name = fmt::format("{}_{}", stem, ++number);
    level.markers.push_back({.name = name,
                             .kind = kind,
                             .position = given_position(level.frame, parse_point(point, stem)),
                             .rule = "--" + stem});
  }
}

void remove_player_spawns(Level& level) {
  const auto is_spawn = [](const Marker& marker) {
    return marker.kind == MarkerKind::Spawn && marker.body == player_body;
  };
  const auto renumber = [&](int& marker) {
    marker -= static_cast<int>(std::count_if(level.markers.begin(), level.markers.begin() + marker, is_spawn));
  };
  for (Mesh& mesh : level.meshes) {
    if (mesh.door >= 0) renumber(mesh.door);
  }
  const auto update = [&](Guess& guess) {
    std::erase_if(guess.markers, [&](int marker) { return is_spawn(level.markers[marker]); });
    std::erase_if(guess.other_markers, is_spawn);
    std::ranges::for_each(guess.markers, renumber);
  };
  std::ranges::for_each(level.guesses, update);
  std::ranges::for_each(level.easings, update);
  std::erase_if(level.markers, is_spawn);
}

Level generated_level(const Options& options, const Profile& profile, const ImportOptions& import) {
  Level level = assemble_level(generated_scene(options, profile), import);
  // Chunks are made in metres, with Y up.
  if (level.frame.scale != 1 || level.frame.up_axis != UpAxis::Y) level.chunks.reset();
  add_navmesh_file(level, {}, import);
  level.name = options.level;
  return level;
}

Level stored_level(const Options& options, const Profile& profile, const ImportOptions& import) {
  if (!options.fault.empty() || std::ranges::any_of(options.overrides, is_generator_rule))
    throw InputError(fmt::format("{}: --fault and a generator's rules apply only to gen:KIND:SEED", options.level));
  if (!options.chunk_command.empty()) return level_of_chunks(options, profile.streaming, import);
  return load_level(options.level, import);
}

std::string rule_prefix_of(const std::string& kind) {
  return is_recipe_file(kind) ? std::string(recipe_prefix) : kind + '.';
}

// Of the kinds that have such a rule, the one that is being generated is suggested.
void refuse_bare_rules(const Options& options, const std::vector<std::string>& overrides) {
  if (overrides.empty()) return;
  std::vector<Generator> generators = built_in_generators();
  std::ranges::stable_sort(generators, std::greater(), [&](const Generator& generator) {
    return options.batch.generator == generator.kind ||
           options.level.starts_with(fmt::format("{}{}:", generated_prefix, generator.kind));
  });
  const bool is_own =
      is_recipe_file(options.batch.generator) || lower_case(options.level).find(".toml:") != std::string::npos;
  for (const Generator& generator : generators) {
    for (const RuleSpec& rule : generator.rules) {
      if (std::ranges::none_of(overrides, [&](const std::string& text) { return text.starts_with(rule.name + "="); }))
        continue;
      throw InputError(fmt::format("unknown key '{0}'; did you mean '{1}{0}'?", rule.name,
                                   is_own ? std::string(recipe_prefix) : rule_prefix_of(generator.kind)));
    }
  }
}

bool is_engine(const std::string& profile) { return built_in_engines().contains(lower_case(profile)); }

// Returns --scale and --up as settings for reports and batches to keep, unless the level's own frame records them.
std::vector<std::string> frame_settings(const Options& options, const Profile& profile) {
  const Frame frame = frame_of(options);
  std::vector<std::string> settings;
  if (options.is_scale_given && (profile.import_rules || frame.scale == Frame().scale))
    settings.push_back(fmt::format("import.scale={}", frame.scale));
  if (options.is_up_given && (profile.import_rules || frame.up_axis == Frame().up_axis))
    settings.push_back("import.up=" + lower_case(options.up_axis));
  return settings;
}

}  // namespace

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

Frame frame_of(const Options& options) {
  if (!(options.scale > 0 && std::isfinite(options.scale)))
    throw InputError("--scale must be a number of metres above 0");
  return {options.scale, lower_case(options.up_axis) == "z" ? UpAxis::Z : UpAxis::Y};
}

// `generate` has no profile, so there a rule needs no kind before it.
GeneratorRequest generator_request_of(const Options& options, const std::string& kind, const std::string& seed) {
  if (seed.empty()) throw InputError("the seed is empty");
  std::map<std::string, std::string> rules;
  const std::string prefix = rule_prefix_of(kind);
  for (const std::string& assignment : options.overrides) {
    const bool is_prefixed = assignment.starts_with(prefix);
    if (!is_prefixed && !options.level.empty() && !is_generator_rule(assignment)) continue;
    const std::string rule = assignment.substr(is_prefixed ? prefix.size() : 0);
    const std::size_t equals = rule.find('=');
    if (equals == std::string::npos)
      throw InputError(fmt::format("--set {}: expected RULE=VALUE, such as dungeon.rooms=40", assignment));
    rules[rule.substr(0, equals)] = rule.substr(equals + 1);
  }
  return {kind, seed, Rules(rules), options.fault};
}

// A seed is text, and may hold colons. So may the path of a recipe on Windows, after its drive.
std::optional<GeneratorRequest> request_in_level_name(const Options& options) {
  if (!options.level.starts_with(generated_prefix)) return std::nullopt;
  const std::size_t colon = options.level.find(':', generated_prefix.size() + drive_prefix_length);
  if (colon == std::string::npos)
    throw InputError(fmt::format("{}: expected gen:KIND:SEED, such as gen:dungeon:1", options.level));
  const std::string kind = options.level.substr(generated_prefix.size(), colon - generated_prefix.size());
  return generator_request_of(options, kind, options.level.substr(colon + 1));
}

Scene generated_scene(const Options& options, const Profile& profile) {
  GeneratorRequest request = *request_in_level_name(options);
  request.body = profile.player();
  return generate(request).scene;
}

std::string rule_setting(const std::string& kind, const std::string& rule, const std::string& value) {
  return fmt::format("{}{}={}", rule_prefix_of(kind), rule, value);
}

bool is_generator_rule(const std::string& assignment) {
  if (assignment.starts_with(recipe_prefix)) return true;
  const std::vector<Generator> generators = built_in_generators();
  return std::ranges::find(generators, assignment.substr(0, assignment.find('.')), &Generator::kind) !=
         generators.end();
}

std::string settings_file_of(const Options& options) {
  if (options.profile == "default" || is_engine(options.profile)) return {};
  std::error_code ignored;
  return options.profile.empty() && std::filesystem::exists(project_profile, ignored) ? project_profile
                                                                                      : options.profile;
}

std::string profile_source_of(const Options& options) {
  return is_engine(options.profile) ? options.profile : settings_file_of(options);
}

Profile written_profile_of(const Options& options) {
  std::vector<std::string> overrides = options.overrides;
  std::erase_if(overrides, is_generator_rule);
  refuse_bare_rules(options, overrides);
  const std::string file = settings_file_of(options);
  if (options.profile.empty() && !file.empty()) fmt::print(stderr, "levelproof: using ./{}\n", file);
  const std::string source = profile_source_of(options);
  Profile profile = load_profile(source, overrides, options.devices);
  const std::vector<std::string> of_frame = frame_settings(options, profile);
  if (of_frame.empty()) return profile;
  overrides.insert(overrides.end(), of_frame.begin(), of_frame.end());
  return load_profile(source, overrides, options.devices);
}

Profile profile_of(const Options& options) { return as_simulated(written_profile_of(options)); }

Level level_of(const Options& options, const Profile& profile) {
  const Body& player = profile.player();
  ImportOptions import{
      frame_of(options), {}, profile.import_rules, {2 * player.radius, min_height(player), 2 * player.radius}};
  for (const auto& entry : profile.bodies) import.bodies.push_back(entry.first);
  Level level = options.level.starts_with(generated_prefix) ? generated_level(options, profile, import)
                                                            : stored_level(options, profile, import);
  if (!options.spawns.empty()) remove_player_spawns(level);
  add_markers(level, MarkerKind::Spawn, options.spawns);
  add_markers(level, MarkerKind::Goal, options.goals);
  return level;
}

}  // namespace levelproof
