// Holds the parsed command line, and loads the level and the profile that it asks for.
#pragma once

#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "generators/generator.h"
#include "level/level.h"
#include "level/profile.h"

namespace levelproof {

enum ExitCode : int { ExitPass = 0, ExitFail = 1, ExitBadInput = 2, ExitInconclusive = 3, ExitInternalFault = 4 };

// The options of `run`, `merge` and `diff`.
struct BatchOptions {
  std::string generator;
  std::string command;
  std::string seeds;
  std::vector<std::string> single_seeds;
  std::string seeds_file;
  int seeds_per_start = 0;
  std::vector<std::string> levels;
  std::string label;
  std::string shard;
  bool resume = false;
  bool overwrite = false;
  bool twice = false;
  bool no_gates = false;
  int workers = 0;
  double timeout_s = 600;
  double memory_mb = 4096;
  int keep = 20;

  std::string baseline;
  std::string history;
  std::string date;

  std::string executor = "local";
  int shards = 0;
  std::vector<std::string> sbatch_options;
  bool no_wait = false;

  std::vector<std::string> inputs;     // the folders of `merge`; OLD and NEW of `diff`
  std::vector<std::string> arguments;  // the whole command line, with the program's name
};

struct EvolveOptions {
  std::optional<std::string> seed;
  std::vector<std::string> without;
  int port = 0;
  bool is_automatic = false;
  std::vector<std::string> mix;
  int generations = 20;
  bool is_random = false;
};

struct Options {
  std::string level;
  std::string profile;
  std::vector<std::string> overrides;
  std::vector<std::string> devices;
  double scale = 1;
  std::string up_axis = "y";
  // The defaults of those two give way to the profile and the file, unless they were asked for.
  bool is_scale_given = false;
  bool is_up_given = false;
  std::string navmesh;  // `overrides` has it too
  std::vector<std::string> spawns;
  std::vector<std::string> goals;
  std::vector<std::string> lights;
  int threads = 0;
  bool json = false;
  double timeout_s = 0;  // 0 for none
  std::stop_token stop;  // for the commands that --chunk-cmd runs

  std::vector<std::string> only;
  std::vector<std::string> skip;
  std::string out;
  std::string pairs;
  std::string captures;
  std::string results;   // of a controller in the gym
  std::string next_gym;  // for `fit` to write
  std::string body{player_body};
  std::string code;
  std::string kind;
  std::string seed = "1";
  std::string fault;
  bool list = false;
  bool force = false;
  std::string points;
  double eye = 0;
  std::string report;
  std::string fingerprint;
  std::string chunk;          // X,Z or X,Z,DETAIL, for `generate`
  std::string chunk_command;  // with {x} {z} {out}
  EvolveOptions evolve;
  BatchOptions batch;
};

// Whether it is `KIND.RULE=VALUE` for a generator, and no setting of the profile.
[[nodiscard]] bool is_generator_rule(const std::string& assignment);

// All throw InputError.
[[nodiscard]] GeneratorRequest generator_request_of(const Options& options, const std::string& kind,
                                                    const std::string& seed);
// The generator request in a LEVEL of the form gen:KIND:SEED. Empty for a file.
[[nodiscard]] std::optional<GeneratorRequest> request_in_level_name(const Options& options);
// The level that such a LEVEL names, for the profile's player.
[[nodiscard]] Scene generated_scene(const Options& options, const Profile& profile);
// The file that the settings come from; empty for none.
[[nodiscard]] std::string settings_file_of(const Options& options);
// That file, or the name of an engine.
[[nodiscard]] std::string profile_source_of(const Options& options);
// With its bodies as they are written, and not yet as they are simulated.
[[nodiscard]] Profile written_profile_of(const Options& options);
[[nodiscard]] Profile profile_of(const Options& options);
[[nodiscard]] Level level_of(const Options& options, const Profile& profile);

}  // namespace levelproof
