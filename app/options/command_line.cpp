#include "app/options/command_line.h"

#include <fmt/core.h>

#include <CLI/CLI.hpp>

#include "app/commands/commands.h"
#include "app/outputs/command_outputs.h"
#include "core/text.h"
#include "level/profile/engines.h"

namespace levelproof {
namespace {

void add_level_options(CLI::App& command, Options& options) {
  command.add_option("LEVEL", options.level, "A scene, tile map, height map or Quake 3 map, or gen:KIND:SEED")
      ->required()
      ->type_name("");
  add_setting_options(command, options);
}

// All commands that read a level accept the same options, but the help leaves out those that have no effect.
void leave_out_of_help(CLI::App& command, std::initializer_list<const char*> names) {
  for (const char* name : names) command.get_option(name)->group("");
}

void add_timeout(CLI::App& command, Options& options) {
  command.add_option("--timeout", options.timeout_s, "Stop after so many seconds, as inconclusive about the rest")
      ->check(CLI::Range(shortest_timeout_s, longest_timeout_s).description(""))
      ->type_name("S");
}

void add_check_options(CLI::App& command, Options& options) {
  add_level_options(command, options);
  command
      .add_option("--chunk-cmd", options.chunk_command,
                  "In place of LEVEL: writes one chunk of a streamed world; it may also take {lod}")
      ->excludes(command.get_option("LEVEL")->required(false))
      ->type_name("'CMD {x} {z} {out}'");
  command.add_option("--out", options.out, "Write report.html, report.json and the pictures here")->type_name("DIR");
  add_choice_of_checks(command, options);
  add_baseline_options(command, options);
  add_timeout(command, options);
}

void add_inspect_options(CLI::App& command, Options& options) {
  add_level_options(command, options);
  leave_out_of_help(command, {"--device"});
  command.add_option("--out", options.out, "Write rooms.json and rooms.png here")->type_name("DIR");
}

void add_generate_options(CLI::App& command, Options& options) {
  command.add_option("KIND", options.kind, "What to generate, such as `dungeon` or `flag`, or a recipe's .toml file")
      ->type_name("");
  command.add_option("--seed", options.seed, "Any text (1)")->type_name("S");
  command
      .add_option("--out", options.out,
                  ".glb; .obj for the solid meshes alone; .png for a picture; .toml for the kind's recipe; .png or "
                  ".svg for a flag")
      ->type_name("FILE");
  add_repeated(command, "--set", options.overrides, "RULE=VALUE",
               "Change one rule, or a body.player.KEY; may be repeated");
  command
      .add_option("--profile", options.profile,
                  "Whose player the level is suited to (./levelproof.toml if there is one)")
      ->type_name("NAME|FILE");
  command.add_option("--fault", options.fault, "Plant a known defect, or its sound twin")
      ->type_name("NAME[:twin|:SIZE]");
  command.add_option("--chunk", options.chunk, "Write one chunk of a world that goes on")->type_name("X,Z[,DETAIL]");
  command.add_flag("--list", options.list, "List the kinds, or the one named, with their rules and faults");
}

void add_bake_options(CLI::App& command, Options& options) {
  add_level_options(command, options);
  leave_out_of_help(command, {"--device", "--navmesh"});
  command.add_option("--out", options.out, "Write baked.glb, its atlases and lightmaps.json here")
      ->required()
      ->type_name("DIR");
  add_repeated(command, "--light", options.lights, "X,Y,Z,CANDELAS", "Add a white point light; may be repeated");
  add_timeout(command, options);
}

void add_path_options(CLI::App& command, Options& options) {
  add_level_options(command, options);
  leave_out_of_help(command, {"--device", "--navmesh"});
  command.add_option("--pairs", options.pairs, "Lines of `x y z x y z`, in the file's coordinates")
      ->required()
      ->type_name("FILE");
  command.add_option("--body", options.body, "A walking body of the profile (player)")->type_name("NAME");
  add_timeout(command, options);
}

void add_sight_options(CLI::App& command, Options& options) {
  add_level_options(command, options);
  leave_out_of_help(command, {"--device", "--navmesh"});
  command.add_option("--points", options.points, "Lines of `x y z`: eyes, in the file's coordinates")
      ->required()
      ->type_name("FILE");
  command.add_option("--eye", options.eye, "Raise each point by this much, if they lie on the floor (0)")
      ->type_name("METRES");
}

void add_calibrate_options(CLI::App& command, Options& options) {
  add_level_options(command, options);
  leave_out_of_help(command, {"--navmesh"});
  command.add_option("--captures", options.captures, "CSV with the columns x,y,z,dx,dy,dz,frame_ms")
      ->required()
      ->type_name("FILE");
  command.add_option("--out", options.out, "The device file to write")->required()->type_name("FILE.toml");
}

void add_fit_options(CLI::App& command, Options& options) {
  command.add_option("RESULTS", options.results, "Which lanes of the gym a controller passed: JSON, or CSV")
      ->required()
      ->type_name("");
  command.add_option("--out", options.out, "The profile to write")->required()->type_name("FILE.toml");
  command
      .add_option("--profile", options.profile,
                  "Has what the results do not say (./levelproof.toml if there is one): " + engine_names())
      ->type_name("NAME|FILE");
  command
      .add_option("--next-gym", options.next_gym,
                  "Write a gym whose lanes narrow the limits, or remove this file if they are narrow enough")
      ->type_name("FILE.glb");
}

void add_init_options(CLI::App& command, Options& options) {
  command.add_option("LEVEL", options.level, "A typical level; without one, nothing is filled in")->type_name("");
  command.add_option("--profile", options.profile, "The engine, if it is not to be guessed: " + engine_names())
      ->type_name("NAME");
  add_frame_options(command, options);
  command.preparse_callback([&](std::size_t) { options.out = "levelproof.toml"; });
  command.add_option("--out", options.out, "The file to write (levelproof.toml)")->type_name("FILE");
  command.add_flag("--force", options.force, "Replace it if it is there");
}

void add_explain_options(CLI::App& command, Options& options) {
  command.add_option("CODE", options.code, "A finding's code; without it, all are listed")->type_name("");
}

struct Command {
  const char* name;
  const char* summary;  // empty for one that is not listed
  const char* example;
  void (*add_options)(CLI::App&, Options&);
  ExitCode (*run)(const Options&);
  Outputs (*outputs)(const Options&) = nullptr;  // null for one that writes none of the user's files
};

constexpr std::array commands{
    Command{"check", "Check a level and print the verdict", "check level.glb --out report", add_check_options,
            run_check, check_outputs},
    Command{"run", "Check many seeds or files, and group what fails", "run --gen dungeon --seeds 1..100 --out tonight",
            add_run_options, run_batch, batch_outputs},
    Command{"merge", "Join the shards of a batch", "merge shard-0 shard-1 --out tonight", add_merge_options, run_merge,
            batch_outputs},
    Command{"worker", "", "", add_worker_options, run_worker},
    Command{"inspect", "Say what was understood of a level file", "inspect level.obj --scale 0.05", add_inspect_options,
            run_inspect, inspect_outputs},
    Command{"init", "Write a commented levelproof.toml from what a level shows", "init level.glb", add_init_options,
            run_init, init_outputs},
    Command{"generate", "Write a generated level, with its markers and room graph",
            "generate dungeon --seed 7 --set rooms=30 --out level.glb", add_generate_options, run_generate,
            generate_outputs},
    Command{"bake", "Bake a level's lights into lightmaps", "bake level.glb --out baked", add_bake_options, run_bake,
            bake_outputs},
    Command{"path", "Print the length of the route between pairs of points", "path level.glb --pairs pairs.txt",
            add_path_options, run_path},
    Command{"sight", "Print what is seen from each of your points", "sight level.glb --points points.txt",
            add_sight_options, run_sight},
    Command{"calibrate", "Fit a device's frame time to captures, and write its profile",
            "calibrate level.glb --captures frames.csv --set device.target_fps=40 --out phone.toml",
            add_calibrate_options, run_calibrate, calibrate_outputs},
    Command{"fit", "Write the profile that matches a controller's results in the gym",
            "fit results.json --profile godot --out player.toml", add_fit_options, run_fit, fit_outputs},
    Command{"evolve", "Breed cities, by your own picks or by a mix of metrics", "evolve --out cities",
            add_evolve_options, run_evolve, evolve_outputs},
    Command{"replay", "Play one finding of a report again", "replay report/report.json 5f1c09ab --out finding.glb",
            add_replay_options, run_replay, replay_outputs},
    Command{"diff", "Say what changed between two batches or two reports", "diff yesterday today --out changes",
            add_diff_options, run_diff, diff_outputs},
    Command{"explain", "Say what a finding means and how to mend it", "explain trap", add_explain_options, run_explain},
};

void refuse_unknown_command(const std::string& word) {
  std::vector<std::string> names{"--help", "--version"};
  for (const Command& command : commands) {
    if (word.starts_with('-') || word == command.name) return;
    if (*command.summary != '\0') names.emplace_back(command.name);
  }
  const std::string meant = word == "history" ? "run --history" : nearest_word(word, names);
  throw InputError(fmt::format("unknown command '{}'; did you mean '{}'?", word, meant));
}

// Parsing stops at the first fault, but the other options still say where the outputs and the inputs are.
void read_valid_options(CLI::App& parser) {
  for (CLI::Option* option : parser.get_options()) {
    try {
      if (option->count() > 0) option->run_callback();
    } catch (const std::runtime_error&) {
      continue;
    }
  }
}

// Returns what is wrong with the command line, if anything is.
std::string fault_in_parsing(CLI::App& app, int argc, char** argv) {
  try {
    app.parse(argc, argv);
    return {};
  } catch (const CLI::Success&) {
    throw;
  } catch (const CLI::ParseError& error) {
    return fmt::format("{} (see --help)", error.what());
  } catch (const InputError& error) {
    return error.what();
  }
}

// An earlier verdict is set aside before anything can go wrong, so that no way of ending leaves it in place.
ExitCode run_guarded(const Command& command, const Options& options, const std::string& usage_fault) {
  const Outputs outputs = command.outputs == nullptr ? Outputs() : command.outputs(options);
  const bool has_stale = outputs.set_aside();
  try {
    if (!usage_fault.empty()) throw InputError(usage_fault);
    outputs.require_replaceable();
    const ExitCode code = command.run(options);
    if (std::fflush(stdout) != 0) throw InputError("standard output cannot be written");
    outputs.remove_stale();
    return code;
  } catch (const InputError& error) {
    if (!has_stale) throw;
    throw InputError(fmt::format("{}; the earlier results in {} now end in .stale", error.what(), options.out));
  }
}

}  // namespace

ExitCode run_command_line(int argc, char** argv) {
  CLI::App app("A headless test bench for generated game levels.", "levelproof");
  app.set_version_flag("--version", "levelproof " LEVELPROOF_VERSION);
  app.footer(
      "Example: levelproof check level.glb --out report\n\nExit codes: 0 pass, 1 an error finding, 2 bad usage or "
      "input, 3 inconclusive, 4 internal fault.");
  app.require_subcommand(1);
  Options options;
  options.batch.arguments.assign(argv, argv + argc);
  for (const Command& command : commands) {
    CLI::App& parser = *app.add_subcommand(command.name, command.summary);
    if (*command.summary == '\0') parser.group("");
    command.add_options(parser, options);
    parser.add_flag("--json", options.json, "Print the result alone, as JSON");
    parser.footer(fmt::format("Example: levelproof {}", command.example));
  }
  if (argc < 2) {
    fmt::print(stderr, "{}", app.help());
    return ExitBadInput;
  }
  refuse_unknown_command(argv[1]);
  std::string fault;
  try {
    fault = fault_in_parsing(app, argc, argv);
  } catch (const CLI::Success& request) {
    app.exit(request);
    return ExitPass;
  }
  const auto* const command =
      std::ranges::find_if(commands, [&](const Command& c) { return app.got_subcommand(c.name); });
  if (command == commands.end()) throw InputError(fault);
  if (!fault.empty()) read_valid_options(*app.get_subcommand(command->name));
  return run_guarded(*command, options, fault);
}

}  // namespace levelproof
