// Implements `init`, which writes a starter profile with the engine, scale and marker names guessed from a level.
#include <fmt/core.h>

#include "app/commands/commands.h"
#include "app/files.h"
#include "app/options/option_values.h"
#include "core/text.h"
#include "formats/read_scene.h"
#include "level/naming/engine_names.h"
#include "level/naming/loose_names.h"
#include "level/naming/naming.h"
#include "level/profile/engines.h"
#include "reports/json/json_values.h"
#include "reports/text/starter_profile.h"
#include "scenarios/reach/wrong_frame.h"

namespace levelproof {
namespace {

constexpr std::size_t max_name_guesses = 20;
constexpr double min_collider_share = 0.9;  // of the level's diagonal
constexpr std::size_t longest_tool_name = 100;

// The tool that a glTF says it is from, in lower case.
std::string tool_named_in(const std::string& bytes) {
  constexpr std::string_view key = "\"generator\"";
  const std::size_t at = bytes.find(key);
  if (at == std::string::npos) return {};
  const std::string rest = bytes.substr(at + key.size(), longest_tool_name);
  return lower_case(rest.substr(0, rest.find('"', rest.find('"') + 1)));
}

// Returns the engine's name and the reason for the guess.
std::pair<std::string, std::string> guess_engine(const std::filesystem::path& file, const Scene& scene) {
  const std::string extension = lower_case(file.extension().string());
  if (extension == ".bsp" || extension == ".pk3") return {"quake", "The level is a Quake 3 map."};
  const std::string tool = tool_named_in(read_bytes(file));
  for (const auto& engine : built_in_engines()) {
    if (tool.find(engine.first) != std::string::npos) return {engine.first, "The level says that it is from this one."};
  }
  // An engine's profile leaves only colliders solid, so a few on props are not enough.
  std::pair<std::string, std::string> guess;
  Box all;
  Box colliders;
  for (const SceneNode& node : scene.nodes) {
    const EngineName name = read_engine_name(node.name, "");
    const bool is_sign = name.use == MeshUse::DrawnCollider || name.hull == HullForm::EachPiece;
    for (const ScenePart& part : node.parts) (is_sign ? colliders : all).add(bounds_of(part.shape));
    if (is_sign && guess.first.empty())
      guess = {name.hull == HullForm::EachPiece ? "unreal" : "godot",
               fmt::format("A guess, from the name '{}'.", node.name)};
  }
  all.add(colliders);
  if (colliders.empty() || length(colliders.size()) < min_collider_share * length(all.size())) return {};
  return guess;
}

// A pattern that also fits the node's numbered copies, and the same name with other IDs.
NameGuess pattern_for(const std::string& name, const LooseName& loose) {
  std::string pattern = name.substr(0, plain_name(name).size());
  const std::size_t id_at = loose.id.empty() ? std::string::npos : lower_case(pattern).rfind(loose.id);
  if (id_at < pattern.size()) {
    // The ID runs on to the end of the name, or else up to its last word, as in `Gold_Key`.
    const std::string role = loose.role.substr(0, loose.role.rfind('_' + loose.id) + 1);
    const bool is_last = !has_word_among(pattern.substr(id_at), "key door gate spawn");
    pattern.replace(id_at, is_last ? std::string::npos : loose.id.size(), "*");
    if (!is_last && without_final_number(pattern) != pattern)
      pattern = pattern.substr(0, pattern.find_last_not_of("0123456789_-. ") + 1) + '*';
    return {pattern, role + '*'};
  }
  const std::size_t end = pattern.find_last_not_of("0123456789_-. ") + 1;
  if (end == 0 || end == pattern.size()) return {pattern, loose.role};
  const std::size_t number_at = pattern.find_first_of("0123456789", end);
  std::string role(without_final_number(loose.role));
  if (role.ends_with('_')) role.pop_back();
  if (role == "spawn" || role == "goal") return {pattern.substr(0, end) + '*', role};
  return {pattern.substr(0, number_at) + '*', role + "_*"};
}

// Whether the node is guessed to be a key or a door, and the level has the other, or a guess at it.
bool is_half_of_a_lock(const Level& level, const std::string& name) {
  const auto guess = std::ranges::find(level.guesses, name, [](const Guess& one) { return one.doubt.subject; });
  if (guess == level.guesses.end() || guess->other_markers.empty()) return false;
  const Marker& own = guess->other_markers.front();
  const auto is_partner = [&](const Marker& other) {
    return other.id == own.id && std::minmax(own.kind, other.kind) == std::minmax(MarkerKind::Key, MarkerKind::Door);
  };
  return std::ranges::any_of(level.markers, is_partner) || std::ranges::any_of(level.guesses, [&](const Guess& one) {
           return std::ranges::any_of(one.other_markers, is_partner);
         });
}

std::vector<NameGuess> guess_names(const Scene& scene, const Level& level) {
  std::map<std::string, NameGuess> by_pattern;
  for (const SceneNode& node : scene.nodes) {
    if (node.is_never_marker || !node.extras.role.empty() || !read_name(node.name, {}).pattern.empty()) continue;
    const LooseName loose = read_loose_name(node.name);
    const NameMeaning meaning = read_name(loose.role, {});
    if (!meaning.marker && meaning.volume != VolumeKind::Kill) continue;
    NameGuess guess = pattern_for(node.name, loose);
    const auto is_players = [&](const Marker& marker) {
      return marker.body == player_body && meaning.marker && marker.kind == meaning.marker->kind;
    };
    const auto is_its_own = [&](const Marker& marker) {
      return is_players(marker) && refers_to(node.name, marker.name);
    };
    const bool is_spawn_or_goal = guess.role == "spawn" || guess.role == "goal";
    guess.is_needed = is_spawn_or_goal && (std::ranges::none_of(level.markers, is_players) ||
                                           std::ranges::any_of(level.markers, is_its_own));
    guess.is_needed |= is_half_of_a_lock(level, node.name);
    ++by_pattern.try_emplace(guess.pattern, guess).first->second.nodes;
  }
  std::vector<NameGuess> guesses;
  guesses.reserve(by_pattern.size());
  for (const auto& entry : by_pattern) guesses.push_back(entry.second);
  std::ranges::stable_sort(guesses, std::greater(), &NameGuess::is_needed);
  guesses.resize(std::min(guesses.size(), max_name_guesses));
  return guesses;
}

// Values that were given on the command line take precedence.
void settle_frame(const Level& level, const Body& player, StarterInputs& facts) {
  const FrameWarnings doubts = detect_wrong_frame(level, World(level), player);
  if (!facts.scale) facts.scale = doubts.scale;
  if (!facts.up_axis) facts.up_axis = doubts.up_axis;
  facts.frame_reasons = doubts.warnings;
}

Scene scene_of(const Options& options) {
  if (options.level.empty() || request_in_level_name(options)) return {};
  return with_error_context(options.level, [&] { return read_scene(options.level, {.frame = frame_of(options)}); });
}

}  // namespace

ExitCode run_init(const Options& options) {
  const std::filesystem::path file = options.out;
  if (!options.force && path_exists(file))
    throw InputError(fmt::format("{}: it is there already; --force replaces it", file.string()));
  StarterInputs facts{.engine = options.profile == "default" ? "" : lower_case(options.profile)};
  if (!facts.engine.empty() && !built_in_engines().contains(facts.engine))
    throw InputError(fmt::format("--profile {}: init takes one of: default, {}", options.profile, engine_names()));
  if (options.is_scale_given) facts.scale = frame_of(options).scale;
  if (options.is_up_given) facts.up_axis = frame_of(options).up_axis;

  const Scene scene = scene_of(options);
  if (options.profile.empty() && !options.level.empty() && !request_in_level_name(options))
    std::tie(facts.engine, facts.engine_reason) = guess_engine(options.level, scene);
  Options settings = options;
  settings.profile = facts.engine.empty() ? "default" : facts.engine;
  const Profile profile = profile_of(settings);
  facts.player = written_profile_of(settings).player();
  Level level;
  if (!options.level.empty()) {
    level = level_of(settings, profile);
    facts.level = &level;
    facts.names = guess_names(scene, level);
    settle_frame(level, profile.player(), facts);
  }
  write_with_folder(file, starter_profile(facts));
  if (options.json) {
    fmt::print("{}\n",
               json_text({{"file", file.string()}, {"engine", facts.engine.empty() ? Json() : Json(facts.engine)}}));
  } else {
    fmt::print("wrote {}; give [body.player] the figures of your own controller\n", printable(file.string()));
  }
  return ExitPass;
}

}  // namespace levelproof
