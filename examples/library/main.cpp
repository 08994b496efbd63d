// Checks a level that is built in memory, with the built-in checks and one of its own.
#include <levelproof/levelproof.h>

#include <iostream>

namespace lp = levelproof;

namespace {

bool check_loot(const lp::CheckContext& context, lp::Report& report) {
  if (std::ranges::count(context.level.markers, lp::MarkerKind::Item, &lp::Marker::kind) == 0) {
    report.findings.push_back({.code = "no-loot", .severity = lp::Severity::Warning, .message = "there is no item"});
  }
  return true;
}

}  // namespace

int main() {
  lp::Level level{.name = "platform"};
  level.meshes.push_back({.name = "floor", .shape = lp::box_shape({{0, -1, 0}, {10, 0, 4}})});
  level.markers.push_back({.name = "spawn", .kind = lp::MarkerKind::Spawn, .position = {1, 0, 2}});
  level.markers.push_back({.name = "goal", .kind = lp::MarkerKind::Goal, .position = {9, 0.5, 2}});

  std::vector<lp::Check> checks = lp::built_in_checks();
  checks.push_back(
      {.name = "loot", .codes = {{.code = "no-loot", .severity = lp::Severity::Warning}}, .run = check_loot});

  const lp::Report report = lp::check(level, {.open_edges = true}, {}, checks);
  std::cout << lp::to_json(report);
  return report.verdict == lp::Verdict::Pass ? 0 : 1;
}
