// Checks a level that is built in memory, with the built-in checks and one of its own.
#include <levelproof/levelproof.h>

#include <iostream>

namespace lp = levelproof;

namespace {

// Our game wants loot in every level, and none of it in plain sight of the spawn.
lp::CheckResult check_loot(const lp::CheckContext& context) {
  const std::vector<lp::Marker>& markers = context.level.markers;
  const auto spawn = std::ranges::find(markers, lp::MarkerKind::Spawn, &lp::Marker::kind);
  if (spawn == markers.end()) return {.why_not_checked = "there is no spawn"};

  lp::CheckResult result;
  if (std::ranges::count(markers, lp::MarkerKind::Item, &lp::Marker::kind) == 0)
    result.findings.push_back({.code = "no-loot", .severity = lp::Severity::Warning, .message = "there is no item"});
  for (const lp::Marker& item : markers) {
    if (item.kind != lp::MarkerKind::Item || context.cast_ray(spawn->position + lp::up(1.6), item.position)) continue;
    result.findings.push_back({.code = "loot-in-sight",
                               .subject = item.name,
                               .position = item.position,
                               .message = item.name + " is seen from the spawn"});
  }
  return result;
}

}  // namespace

int main() {
  lp::Level level{.name = "platform"};
  level.meshes.push_back({.name = "floor", .shape = lp::box_shape({{0, -1, 0}, {10, 0, 4}})});
  level.markers.push_back({.name = "spawn", .kind = lp::MarkerKind::Spawn, .position = {1, 0, 2}});
  level.markers.push_back({.name = "goal", .kind = lp::MarkerKind::Goal, .position = {9, 0.5, 2}});

  std::vector<lp::Check> checks = lp::built_in_checks();
  checks.push_back({.name = "loot",
                    .codes = {{.code = "no-loot", .severity = lp::Severity::Warning}, {.code = "loot-in-sight"}},
                    .run = check_loot});

  const lp::Report report = lp::check(level, {.open_edges = true}, {}, checks);
  std::cout << lp::to_json(report);
  return report.verdict == lp::Verdict::Pass ? 0 : 1;
}
