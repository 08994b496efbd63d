#include "app/inputs.h"

#include <fmt/core.h>

#include "app/chunk_command.h"
#include "app/options/option_values.h"
#include "core/text.h"
#include "level/level_hash.h"
#include "level/profile/import_rules.h"

namespace levelproof {
namespace {

namespace fs = std::filesystem;

std::optional<GeneratorRequest> request_named(const std::string& level) {
  Options options;
  options.level = level;
  return request_in_level_name(options);
}

fs::path absolute_path(const fs::path& path) {
  std::error_code error;
  const fs::path absolute = fs::absolute(path, error);
  return error ? path : absolute;
}

std::vector<Vec3> points_of(const std::vector<std::string>& texts, std::string_view option) {
  std::vector<Vec3> points;
  points.reserve(texts.size());
  for (const std::string& text : texts) points.push_back(parse_point(text, option));
  return points;
}

std::vector<std::string> texts_of(const std::vector<Vec3>& points) {
  std::vector<std::string> texts;
  texts.reserve(points.size());
  for (const Vec3& point : points) texts.push_back(fmt::format("{},{},{}", point.x, point.y, point.z));
  return texts;
}

// The files that might be the report's level, the likeliest first: where it was, where its path leads from here and
// from each folder above the report, and beside the report.
std::vector<fs::path> level_files_of(const Report& report, const fs::path& report_file) {
  std::vector<fs::path> candidates;
  if (report.inputs) candidates.emplace_back(report.inputs->file);
  candidates.emplace_back(report.level);
  const fs::path folder = absolute_path(report_file).lexically_normal().parent_path();
  for (fs::path above = folder;; above = above.parent_path()) {
    candidates.push_back(above / report.level);
    if (above == above.parent_path()) break;
  }
  // The report may come from a system with the other kind of separator.
  const std::string name = report.level.substr(report.level.find_last_of("/\\") + 1);
  candidates.insert(candidates.end(), {folder / name, folder.parent_path() / name});

  std::vector<fs::path> files;
  std::error_code ignored;
  for (const fs::path& candidate : candidates) {
    const auto is_same = [&](const fs::path& file) { return fs::equivalent(file, candidate, ignored); };
    if (fs::is_regular_file(candidate, ignored) && std::ranges::none_of(files, is_same)) files.push_back(candidate);
  }
  return files;
}

void refuse_settings(const Options& options, const fs::path& report_file) {
  const Options plain;
  const bool may_plant = !options.level.empty();
  if (options.profile.empty() && options.overrides.empty() && options.devices.empty() && options.spawns.empty() &&
      options.goals.empty() && options.scale == plain.scale && lower_case(options.up_axis) == plain.up_axis &&
      (may_plant || options.fault.empty()))
    return;
  throw InputError(fmt::format("{}: the report has its own settings, so only --level, and with it --fault, can change",
                               report_file.string()));
}

// Another generated level keeps the rules, if it is of the same kind, but not the planted fault.
Options recorded_options(const Options& given, const Report& report) {
  const CheckInputs& inputs = *report.inputs;
  Options options;
  options.level = given.level.empty() ? report.level : given.level;
  options.fault = given.level.empty() ? inputs.fault : given.fault;
  // With an engine set, the report's frame is the editor's, and the profile holds the settings for the file's frame.
  if (!inputs.profile.import_rules || !inputs.profile.import_rules->coordinates) {
    options.scale = report.frame.scale;
    options.up_axis = std::string(report.frame.up_axis == UpAxis::Z ? "z" : "y");
  }
  options.spawns = texts_of(inputs.spawns);
  options.goals = texts_of(inputs.goals);
  const std::optional<GeneratorRequest> then = request_named(report.level);
  const std::optional<GeneratorRequest> now = request_named(options.level);
  if (!then || !now || then->kind != now->kind) return options;
  for (const auto& [rule, value] : inputs.rules) options.overrides.push_back(rule_setting(now->kind, rule, value));
  return options;
}

// Prefers the file that was checked, even if it has changed, and then a file with the same content.
void load_likeliest(Options options, const Report& report, const fs::path& report_file, RestoredInputs& restored) {
  const std::vector<fs::path> files = level_files_of(report, report_file);
  if (files.empty()) {
    throw InputError(fmt::format("{}: its level, {}, is not there any more; name it with --level", report_file.string(),
                                 report.inputs ? report.inputs->file : report.level));
  }
  const auto load = [&](const fs::path& file) {
    options.level = file.string();
    return level_of(options, restored.profile);
  };
  const auto has_same_content = [&](const fs::path& file) {
    try {
      return hash_of(load(file)) == report.inputs->level_hash;
    } catch (const InputError&) {
      return false;
    }
  };
  auto chosen = files.begin();
  if (report.inputs && files.size() > 1 && files.front() != report.inputs->file) {
    if (const auto same = std::ranges::find_if(files, has_same_content); same != files.end()) chosen = same;
  }
  restored.level = load(*chosen);
  for (auto file = files.begin(); file != files.end(); ++file) {
    if (file != chosen)
      restored.notes.push_back(fmt::format("{} might be the level too; to use it, give --level", file->string()));
  }
}

}  // namespace

void record_inputs(const Options& options, const Level& level, const Profile& profile, Report& report) {
  const std::optional<GeneratorRequest> request = request_in_level_name(options);
  CheckInputs& inputs = report.inputs.emplace(
      CheckInputs{LEVELPROOF_VERSION, request || options.level.empty() ? "" : absolute_path(options.level).string(),
                  hash_of(level), request ? request->rules.values() : Rules().values(), options.fault,
                  points_of(options.spawns, "spawn"), points_of(options.goals, "goal"), profile});
  for (int index = 0; index < std::ssize(level.markers); ++index) {
    if (level.markers[index].kind == MarkerKind::Door) inputs.doors[index] = level.markers[index].name;
  }
}

RestoredInputs restore_inputs(const Options& options, const Report& report, const fs::path& report_file) {
  if (report.inputs) refuse_settings(options, report_file);
  Options used = report.inputs ? recorded_options(options, report) : options;
  if (used.level.empty()) used.level = report.level;
  RestoredInputs restored{{}, report.inputs ? report.inputs->profile : profile_of(options), {}};
  used.chunk_command = options.chunk_command;
  used.threads = options.threads;
  // A report may come from anywhere, so it does not get to name a program to run.
  if (used.level == streamed_level_name && used.chunk_command.empty())
    throw InputError(
        fmt::format("{}: a report does not keep its chunks' command; give --chunk-cmd again", report_file.string()));
  if (!options.level.empty() || !used.chunk_command.empty() || request_named(used.level)) {
    restored.level = level_of(used, restored.profile);
  } else {
    load_likeliest(used, report, report_file, restored);
  }
  if (!report.inputs) {
    restored.notes.emplace_back("the report has no recorded inputs, so give the options that it was made with");
  } else if (report.inputs->version != LEVELPROOF_VERSION) {
    restored.notes.push_back(
        fmt::format("the report is from levelproof {}, and this is {}", report.inputs->version, LEVELPROOF_VERSION));
  }
  return restored;
}

}  // namespace levelproof
