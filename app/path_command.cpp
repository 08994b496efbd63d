#include <fmt/core.h>

#include "app/commands.h"
#include "level/text.h"
#include "reports/json_values.h"
#include "scenarios/routes.h"

namespace levelproof {
namespace {

// A comma separates numbers only where nothing else does, so a decimal comma is refused and not misread.
std::vector<std::string_view> words_of(std::string_view line) {
  std::vector<std::string_view> words = split(line, " \t;");
  for (std::string_view& word : words) {
    if (word.ends_with(',')) word.remove_suffix(1);
  }
  return words.size() >= 6 ? words : split(line, " \t,");
}

std::vector<std::pair<Vec3, Vec3>> read_pairs(const std::string& file, const Frame& frame) {
  const std::string text = decode_text(read_bytes(file));
  std::vector<std::pair<Vec3, Vec3>> pairs;
  int line_number = 0;
  for (const std::string_view line : split_lines(text)) {
    ++line_number;
    std::vector<double> numbers;
    for (const std::string_view word : words_of(line.substr(0, line.find('#')))) {
      const std::optional<double> number = parse_number(word);
      if (!number || std::abs(*number) > 1e9)
        throw InputError(fmt::format("line {}: '{}' is not a coordinate", line_number, word));
      numbers.push_back(*number);
    }
    if (numbers.empty()) continue;
    if (numbers.size() != 6) {
      throw InputError(
          fmt::format("line {}: expected six numbers, `x y z x y z`, but found {}", line_number, numbers.size()));
    }
    pairs.emplace_back(frame.to_level({numbers[0], numbers[1], numbers[2]}),
                       frame.to_level({numbers[3], numbers[4], numbers[5]}));
  }
  if (pairs.empty()) throw InputError("the file has no line `x y z x y z`");
  return pairs;
}

void require_walker(const Profile& profile, const std::string& name) {
  std::vector<std::string> known;
  for (const auto& entry : profile.bodies) known.push_back(entry.first);
  if (!profile.bodies.contains(name))
    throw InputError(fmt::format("unknown body '{}'; did you mean '{}'?", name, nearest_word(name, known)));
  if (profile.bodies.at(name).moves != Locomotion::Walk)
    throw InputError(fmt::format("'{}' does not walk, and only walkers have routes", name));
}

}  // namespace

ExitCode run_path(const Options& options) {
  const Profile profile = profile_of(options);
  require_walker(profile, options.body);
  const Level level = level_of(options, profile);
  const auto pairs = naming_source(options.pairs, [&] { return read_pairs(options.pairs, level.frame); });
  Workspace workspace(level, profile, options.threads);

  ExitCode code = ExitPass;
  Json paths = Json::array();
  for (const PathResult& path : find_paths(workspace, options.body, pairs)) {
    const bool is_found = path.answer == Answer::Proven;
    const bool is_decided = path.answer != Answer::Undecided;
    if (!is_decided) code = ExitInconclusive;
    paths.push_back({{"reachable", is_decided ? Json(is_found) : Json()},
                     {"length", is_found ? Json(rounded(path.length)) : Json()}});
    if (!options.json)
      fmt::print("{}\n", is_found ? fmt::format("{:.3f}", path.length) : is_decided ? "none" : "inconclusive");
  }
  if (options.json) fmt::print("{}\n", json_text({{"format", 1}, {"paths", paths}}));
  return code;
}

}  // namespace levelproof
