// What the command line asked of `run`, `merge` and `diff`.
#pragma once

#include <string>
#include <vector>

namespace levelproof {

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

}  // namespace levelproof
