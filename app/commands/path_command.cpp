// Implements `path`, which says whether a body can travel between pairs of points, and how long each path is.
#include <fmt/core.h>

#include "app/commands/commands.h"
#include "app/commands/point_files.h"
#include "app/long_run.h"
#include "core/text.h"
#include "reports/json/json_values.h"
#include "scenarios/shared/routes.h"

namespace levelproof {
namespace {

std::vector<std::pair<Vec3, Vec3>> read_pairs(const std::string& file, const Frame& frame) {
  const std::vector<Vec3> points = read_points(file, frame, 2);
  std::vector<std::pair<Vec3, Vec3>> pairs;
  for (std::size_t i = 0; i < points.size(); i += 2) pairs.emplace_back(points[i], points[i + 1]);
  return pairs;
}

void require_walking_body(const Profile& profile, const std::string& name) {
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
  require_walking_body(profile, options.body);
  LongRun run(options);
  Level level;
  run.run_or_give_up([&] { level = level_of(options, profile); }, [&] { run.complain_of_stop("no path was sought"); });
  const auto pairs = read_pairs(options.pairs, level.frame);
  Workspace workspace(level, profile, options.threads);
  workspace.progress().watch([&](const Progress& progress) { run.show(progress); }, 1);
  const std::stop_callback on_stop(run.stop_token(), [&] { workspace.stop_flag().raise(); });
  const std::vector<PathResult> results = find_paths(workspace, options.body, pairs);
  run.hide();

  ExitCode code = ExitPass;
  Json paths = Json::array();
  for (const PathResult& path : results) {
    const bool is_found = path.answer == Answer::Proven;
    const bool is_decided = path.answer != Answer::Undecided;
    if (!is_decided) code = ExitInconclusive;
    paths.push_back({{"reachable", is_decided ? Json(is_found) : Json()},
                     {"length", is_found ? Json(rounded(path.length)) : Json()}});
    if (!options.json)
      fmt::print("{}\n", is_found ? fmt::format("{:.3f}", path.length) : is_decided ? "none" : "inconclusive");
  }
  if (options.json) fmt::print("{}\n", json_text({{"format", 1}, {"paths", paths}}));
  if (code == ExitInconclusive && run.stop_token().stop_requested()) run.complain_of_stop("some paths are undecided");
  return code;
}

}  // namespace levelproof
