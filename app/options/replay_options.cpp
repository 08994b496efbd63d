// Defines the command-line options of `replay`.
#include <CLI/CLI.hpp>

#include "app/options/command_line.h"

namespace levelproof {

void add_replay_options(CLI::App& command, Options& options) {
  command.add_option("REPORT", options.report, "A report.json, or its folder")->required()->type_name("");
  command.add_option("FINGERPRINT", options.fingerprint, "Of one of its findings")->required()->type_name("");
  CLI::Option* level =
      command.add_option("--level", options.level, "Look for the fault in this level instead")->type_name("LEVEL");
  command.add_option("--chunk-cmd", options.chunk_command, "The command of a streamed world, which no report keeps")
      ->excludes(level)
      ->type_name("CMD");
  command.add_option("--fault", options.fault, "Plant a known defect in that level, if it is generated")
      ->type_name("NAME");
  command.add_option("--out", options.out, "Write it as an animation, with the level")->type_name("FILE.glb");
  command.add_option("--threads", options.threads, "How many to use (all); results do not depend on it")
      ->check(CLI::Range(0, max_threads).description(""))
      ->type_name("N");

  constexpr const char* old_reports = "For a report with no recorded inputs, as they were given to `check`";
  const auto setting = [&](const std::string& name, auto& value, const std::string& type) {
    return command.add_option(name, value, "As it was given to `check`")
        ->type_name(type)
        ->allow_extra_args(false)
        ->group(old_reports);
  };
  setting("--profile", options.profile, "NAME|FILE");
  setting("--device", options.devices, "NAME|FILE");
  setting("--set", options.overrides, "KEY=VALUE");
  setting("--scale", options.scale, "METRES");
  setting("--up", options.up_axis, "y|z")->check(CLI::IsMember({"y", "z"}, CLI::ignore_case).description(""));
  setting("--spawn", options.spawns, "X,Y,Z");
  setting("--goal", options.goals, "X,Y,Z");
}

}  // namespace levelproof
