// Defines the command-line options that several commands share.
#include <CLI/CLI.hpp>

#include "app/options/command_line.h"
#include "reports/json/json_values.h"

namespace levelproof {
namespace {

// --navmesh becomes a setting, which reports and batches keep. They are read elsewhere, so its path is made absolute.
std::string navmesh_setting(const std::string& file) {
  std::error_code ignored;
  if (file.find("{name}") == std::string::npos && !std::filesystem::exists(file, ignored))
    throw InputError(file + ": no such file");
  return "import.navmesh=" + json_text(Json(std::filesystem::absolute(file, ignored).generic_string()));
}

}  // namespace

CLI::Option* add_repeated(CLI::App& command, const char* name, std::vector<std::string>& values, const char* type,
                          const char* help) {
  return command.add_option(name, values, help)->type_name(type)->allow_extra_args(false);
}

void add_frame_options(CLI::App& command, Options& options) {
  command.add_option("--scale", options.scale, "Metres in one unit of the file (1)")
      ->type_name("METRES")
      ->each([&](const std::string&) { options.is_scale_given = true; });
  command.add_option("--up", options.up_axis, "The file's upward axis (y)")
      ->check(CLI::IsMember({"y", "z"}, CLI::ignore_case).description(""))
      ->type_name("y|z")
      ->each([&](const std::string&) { options.is_up_given = true; });
}

void add_setting_options(CLI::App& command, Options& options) {
  command
      .add_option("--profile", options.profile,
                  "godot, unity, unreal, quake, default, or a TOML file (./levelproof.toml if there is one)")
      ->type_name("NAME|FILE");
  add_repeated(command, "--device", options.devices, "NAME|FILE",
               "Hold the level against this device; may be repeated");
  add_repeated(command, "--set", options.overrides, "KEY=VALUE",
               "Change one setting, or one rule of a generator; may be repeated");
  command.add_option("--fault", options.fault, "Plant a known defect in a generated level, or its sound twin")
      ->type_name("NAME[:twin|:SIZE]");
  add_frame_options(command, options);
  command
      .add_option_function<std::string>(
          "--navmesh",
          [&](const std::string& file) {
            options.navmesh = file;
            options.overrides.push_back(navmesh_setting(file));
          },
          "The level's own navmesh, to hold against physics")
      ->type_name("FILE");
  add_repeated(command, "--spawn", options.spawns, "X,Y,Z", "Start here, not at the file's spawns; may be repeated");
  add_repeated(command, "--goal", options.goals, "X,Y,Z", "Add a goal; may be repeated");
  command.add_option("--threads", options.threads, "How many to use (all); results do not depend on it")
      ->check(CLI::Range(0, max_threads).description(""))
      ->type_name("N");
}

void add_choice_of_checks(CLI::App& command, Options& options) {
  add_repeated(command, "--only", options.only, "A,B", "Run just these checks")->delimiter(',');
  add_repeated(command, "--skip", options.skip, "A,B", "Leave out these checks")->delimiter(',');
}

}  // namespace levelproof
