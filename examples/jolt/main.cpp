// Checks a level with Jolt's CharacterVirtual as the player, so that a pass is a route that Jolt travelled.
//
//     check_with_jolt LEVEL [KEY=VALUE...] > report.json
//
// The settings change the built-in profile `jolt`. The exit code is that of `levelproof check`.
#include <iostream>

#include "jolt_controller.h"

namespace lp = levelproof;

int main(int argc, char** argv) try {
  if (argc < 2) throw lp::InputError("usage: check_with_jolt LEVEL [KEY=VALUE...]");
  const lp::Profile profile = lp::load_profile("jolt", {argv + 2, argv + argc});
  const lp::Level level = lp::load_level(argv[1], {.rules = profile.import_rules});
  const lp::Report report =
      lp::check(level, profile, {.only = {"reach"}, .controller = jolt_controllers(profile.player())});
  std::cout << lp::to_json(report);
  if (report.verdict == lp::Verdict::Pass) return 0;
  return report.verdict == lp::Verdict::Fail ? 1 : 3;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
