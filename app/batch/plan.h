// A BatchPlan says which levels a batch checks, and with which settings. It is stored as batch.json.
#pragma once

#include "app/options/options.h"

namespace levelproof {

// Everything that a level's result depends on, except its seed or file.
struct BatchSettings {
  std::string version{};  // of levelproof
  Options options{};      // of `overrides`, only the generator's rules
  std::string profile{};  // as JSON, with every default filled in
};

struct BatchPlan {
  std::string id{};  // distinguishes it from other runs of the same settings
  BatchSettings settings{};
  std::vector<std::string> names{};    // the seeds or the files of all shards
  std::vector<std::string> digests{};  // of the files
  int shard = 0;
  int shards = 1;
  std::string policy{};                      // as TOML
  std::vector<std::string> check_options{};  // as they were typed, for the commands that reproduce a level

  // The shard's levels, by index into `names`. They are consecutive, so a range of seeds stays a range.
  [[nodiscard]] int begin() const { return static_cast<int>(std::ssize(names) * shard / shards); }
  [[nodiscard]] int end() const { return static_cast<int>(std::ssize(names) * (shard + 1) / shards); }
};

// Throws InputError for whatever would spoil every level, so that a night is not spent on a typing error.
[[nodiscard]] BatchPlan plan_of(const Options& options);

// "dungeon, seeds 1..1000"
[[nodiscard]] std::string title_of(const BatchPlan& plan);

// The POSIX shell command that checks one level again, from the folder where the batch was started.
[[nodiscard]] std::string command_to_repeat(const BatchPlan& plan, const std::string& name);

}  // namespace levelproof
