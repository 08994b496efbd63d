#include "reports/text/starter_profile.h"

#include <fmt/format.h>

#include <set>

#include "core/text.h"
#include "level/profile/engines.h"
#include "level/profile/profile_keys.h"
#include "reports/json/json_values.h"
#include "reports/text/inspection.h"

namespace levelproof {
namespace {

// A JSON string is a valid TOML string, except that JSON leaves DEL unescaped.
std::string in_quotes(const std::string& text) {
  std::string json = json_text(text);
  for (std::size_t at = json.find('\x7f'); at != std::string::npos; at = json.find('\x7f', at))
    json.replace(at, 1, "\\u007f");
  return json;
}

std::string comment(const std::string& text) { return "# " + printable(text) + '\n'; }

std::string setting(bool is_on, std::string_view key, const std::string& value, std::string_view meaning) {
  return fmt::format("{:<32}  # {}\n", fmt::format("{}{} = {}", is_on ? "" : "# ", key, value), meaning);
}

std::string opening(const StarterInputs& facts) {
  std::string text = comment("Settings for levelproof. A setting with a # before it is off.");
  if (facts.level != nullptr) {
    text += comment(fmt::format("Written from {}.", std::filesystem::path(facts.level->name).filename().string()));
    for (const std::string& note : notes_of(*facts.level)) text += comment("  " + note);
  }
  text += fmt::format("format = {}\n\n", profile_format);
  text += comment(fmt::format("The body, the coordinates and the naming rules of one of: {}.", engine_names()));
  if (!facts.engine_reason.empty()) text += comment(facts.engine_reason);
  return text + (facts.engine.empty() ? "# engine = \"godot\"\n" : fmt::format("engine = \"{}\"\n", facts.engine));
}

std::string import_table(const StarterInputs& facts) {
  const Frame frame = facts.level == nullptr ? Frame() : facts.level->file_frame.value_or(facts.level->frame);
  std::string text = "\n[import]\n";
  for (const std::string& reason : facts.frame_reasons) text += comment(reason);
  text += setting(facts.scale.has_value(), "scale", fmt::format("{}", facts.scale.value_or(frame.scale)),
                  "metres in one unit of the file");
  text += setting(facts.up_axis.has_value(), "up",
                  facts.up_axis.value_or(frame.up_axis) == UpAxis::Z ? R"("z")" : R"("y")", "the file's upward axis");
  text += setting(false, "solid", R"("auto")", R"(or "all" meshes, or only "colliders")");
  if (frame.cell_size == 0) return text;
  return text + "\n[grid]\n" + setting(false, "cell_size", format_number(frame.cell_size), "m") +
         setting(false, "wall_height", "3", "m") +
         setting(false, "walls", R"(["Walls"])", "the layers, classes or properties that are walls");
}

std::string body_table(const Body& player) {
  const auto number = [](std::string_view key, double value, std::string_view meaning) {
    return setting(false, key, fmt::format("{}", value), meaning);
  };
  return '\n' + comment("Every verdict rests on these, so give them the figures of your own controller.") +
         "[body.player]\n" + number("height", player.height, "m") + number("radius", player.radius, "m") +
         number("step", player.step, "m, the highest ledge that it walks up") +
         number("max_slope", player.max_slope, "degrees") + number("speed", player.speed, "m/s") +
         number("gravity", player.gravity, "m/s^2") + number("jump_height", player.jump_height, "m; 0 for no jump") +
         number("max_drop", player.max_drop, "m; a longer fall is death") +
         number("crouch_height", player.crouch_height, "m; 0 if it cannot crouch");
}

std::string names_table(const std::vector<NameGuess>& guesses) {
  std::string text =
      '\n' + comment("Your own names for markers. A * stands for any text, and carries over.") + "[names]\n";
  for (const NameGuess& guess : guesses) {
    text += setting(guess.is_needed, in_quotes(guess.pattern), in_quotes(guess.role),
                    "a guess; it fits " + counted(guess.nodes, "node"));
  }
  return text + setting(false, R"("Gate_*")", R"("door_*")", "an example: Gate_red is door_red");
}

std::string require_table(const StarterInputs& facts) {
  const std::vector<Marker> markers = facts.level == nullptr ? std::vector<Marker>() : facts.level->markers;
  std::string text = '\n' + comment("The least that every level must have.") + "[require]\n";
  for (const MarkerKind kind : {MarkerKind::Spawn, MarkerKind::Goal, MarkerKind::Item}) {
    const std::ptrdiff_t count = std::ranges::count_if(
        markers, [&](const Marker& marker) { return marker.kind == kind && marker.body == player_body; });
    text += setting(count > 0 && kind != MarkerKind::Item, name_of(kind), "1",
                    facts.level == nullptr ? "markers" : fmt::format("this level has {}", count));
  }
  std::set<std::string> locked;
  for (const Marker& marker : markers) {
    if (marker.kind == MarkerKind::Key && !marker.id.empty()) locked.insert(in_quotes(marker.id));
  }
  if (locked.empty()) locked.insert(R"("red")");
  return text + setting(false, "locked_doors", fmt::format("[{}]", fmt::join(locked, ", ")),
                        "IDs of doors that must be locked");
}

}  // namespace

std::string starter_profile(const StarterInputs& facts) {
  return opening(facts) + import_table(facts) + body_table(facts.player) + names_table(facts.names) +
         require_table(facts) + "\n[world]\n" + setting(false, "open_edges", "true", "leaving the world is allowed") +
         "\n[creatures]\n" + setting(false, "place", "true", "run every body on levels that spawn no creature") +
         "\n[camera]\n" + setting(false, "rig", R"("spring-arm")", R"(or "planned" or "first-person")") +
         "\n[severity]\n" +
         setting(false, "marginal", R"("off")", R"(or "warning" or "error"; `levelproof explain` lists the codes)");
}

}  // namespace levelproof
