// Implements `sight`, which measures what can be seen from each of the user's points.
#include <fmt/core.h>

#include "app/commands/commands.h"
#include "app/commands/point_files.h"
#include "reports/json/balance_json.h"
#include "reports/report_files.h"
#include "scenarios/balance/viewpoints.h"
#include "scenarios/shared/workspace.h"

namespace levelproof {
namespace {

// The visibility graph of this many points takes 1.25 GB, and hours to build.
constexpr std::size_t max_points = 100'000;
constexpr double highest_eye_m = 1000;

}  // namespace

ExitCode run_sight(const Options& options) {
  if (!(std::abs(options.eye) <= highest_eye_m)) throw InputError("--eye must be a number of metres, such as 1.6");
  const Profile profile = profile_of(options);
  const Level level = level_of(options, profile);
  validate(level);
  const std::vector<Vec3> points = read_points(options.points, level.frame, 1);
  if (points.size() > max_points)
    throw InputError(
        fmt::format("{}: it has {} points, and the most is {}", options.points, points.size(), max_points));
  std::vector<Vec3> eyes = points;
  for (Vec3& eye : eyes) eye.y += options.eye;

  const Workspace workspace(level, profile, options.threads);
  const Sightlines lines(level, workspace.doors(Doors::Unlocked));
  std::vector<Vantage> vantages = measure_viewpoints(lines, eyes, profile, workspace.threads()).points;
  for (std::size_t i = 0; i < points.size(); ++i) vantages[i].position = points[i];
  const auto is_blind = [](const Vantage& vantage) { return vantage.connectivity == 0; };
  if (options.eye == 0 && vantages.size() > 1 && std::ranges::all_of(vantages, is_blind))
    fmt::print(stderr, "note: no point sees another; if they lie on the ground, add --eye 1.6\n");
  if (!options.json) {
    fmt::print("{}", to_tsv(vantages, level.frame));
    return ExitPass;
  }
  Json rows = Json::array();
  for (const Vantage& vantage : vantages) rows.push_back(viewpoint_json(vantage, level.frame));
  fmt::print("{}", laid_out({{"format", 1}, {"points", rows}}));
  return ExitPass;
}

}  // namespace levelproof
