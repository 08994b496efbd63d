// Parses the command line. Only this folder includes CLI11, which is slow to compile.
#pragma once

#include "app/options/options.h"

namespace CLI {
class App;
class Option;
}  // namespace CLI

namespace levelproof {

inline constexpr int max_threads = 1024;
inline constexpr double shortest_timeout_s = 1e-3;
inline constexpr double longest_timeout_s = 1e7;

// Runs the command that the arguments name. Throws InputError.
[[nodiscard]] ExitCode run_command_line(int argc, char** argv);

// Each adds the options of one command to its parser.
void add_baseline_options(CLI::App& command, Options& options);
void add_diff_options(CLI::App& command, Options& options);
void add_evolve_options(CLI::App& command, Options& options);
void add_replay_options(CLI::App& command, Options& options);
void add_run_options(CLI::App& command, Options& options);
void add_merge_options(CLI::App& command, Options& options);
void add_worker_options(CLI::App& command, Options& options);

// Options that several commands have. A repeated option takes one value each time that it is given.
CLI::Option* add_repeated(CLI::App& command, const char* name, std::vector<std::string>& values, const char* type,
                          const char* help);
void add_frame_options(CLI::App& command, Options& options);
void add_setting_options(CLI::App& command, Options& options);
void add_choice_of_checks(CLI::App& command, Options& options);

}  // namespace levelproof
