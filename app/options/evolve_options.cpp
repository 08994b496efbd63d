// Defines the command-line options of `evolve`.
#include <CLI/CLI.hpp>

#include "app/options/command_line.h"

namespace levelproof {
namespace {

constexpr int max_generations = 10000;
constexpr int max_port = 65535;

}  // namespace

void add_evolve_options(CLI::App& command, Options& options) {
  EvolveOptions& own = options.evolve;
  const auto number = [&](const std::string& name, int& value, int least, int most, const std::string& help) {
    return command.add_option(name, value, help)->check(CLI::Range(least, most).description(""))->type_name("N");
  };
  command.preparse_callback([&](std::size_t) { options.out = "cities"; });
  command.add_option("--out", options.out, "Keep the evolution here, or go on with the one that is here (cities)")
      ->type_name("DIR");
  command.add_option("--seed", own.seed, "Any text (1)")->type_name("S");
  command.add_option("--profile", options.profile, "Settings in TOML, or `default`")->type_name("NAME|FILE");
  add_repeated(command, "--set", options.overrides, "KEY=VALUE",
               "Change one setting, or a rule such as city.size; may be repeated");
  add_repeated(command, "--without", own.without, "player,novelty", "Leave out these agents")
      ->delimiter(',')
      ->check(CLI::IsMember({"player", "novelty"}).description(""));
  number("--threads", options.threads, 0, max_threads, "How many to use (all); results do not depend on it");
  CLI::Option* automatic = command.add_flag("--auto", own.is_automatic, "Serve no page, and optimise the mix");
  number("--port", own.port, 0, max_port, "Of the page, on 127.0.0.1 (any free one)")->excludes(automatic);
  add_repeated(command, "--mix", own.mix, "FIGURE=AIM[:WEIGHT]",
               "What to optimise; an aim is max, min or a number (playability=max)")
      ->delimiter(',')
      ->needs(automatic);
  number("--generations", own.generations, 1, max_generations, "Stop at this generation (20)")->needs(automatic);
  command.add_flag("--random", own.is_random, "Try as many random maps instead, as a baseline")->needs(automatic);
}

}  // namespace levelproof
