// What the command line asked for, and the level and profile that follow from it.
#pragma once

#include <string>
#include <vector>

#include "app/options/batch_options.h"
#include "app/options/evolve_options.h"
#include "generators/generator.h"
#include "level/level.h"
#include "level/profile.h"

namespace levelproof {

enum ExitCode : int { ExitPass = 0, ExitFail = 1, ExitBadInput = 2, ExitInconclusive = 3, ExitInternalFault = 4 };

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
  std::vector<std::string> spawns;
  std::vector<std::string> goals;
  std::vector<std::string> lights;
  int threads = 0;
  bool json = false;

  std::vector<std::string> only;
  std::vector<std::string> skip;
  std::string out;
  std::string pairs;
  std::string captures;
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
[[nodiscard]] GeneratorRequest order_of(const Options& options, const std::string& kind, const std::string& seed);
// Of a LEVEL that is gen:KIND:SEED, and nothing for a file.
[[nodiscard]] std::optional<GeneratorRequest> request_in_level_name(const Options& options);
// The level that such a LEVEL names, for the profile's player.
[[nodiscard]] Scene generated_scene(const Options& options, const Profile& profile);
// The file that the settings come from; empty for none.
[[nodiscard]] std::string settings_file_of(const Options& options);
[[nodiscard]] Profile profile_of(const Options& options);
[[nodiscard]] Level level_of(const Options& options, const Profile& profile);

}  // namespace levelproof
