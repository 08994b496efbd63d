// Declares the program's commands. Each throws InputError for input that it cannot use.
#pragma once

#include "app/options/options.h"

namespace levelproof {

[[nodiscard]] ExitCode run_check(const Options& options);
[[nodiscard]] ExitCode run_diff(const Options& options);
[[nodiscard]] ExitCode run_inspect(const Options& options);
[[nodiscard]] ExitCode run_init(const Options& options);
[[nodiscard]] ExitCode run_generate(const Options& options);
[[nodiscard]] ExitCode run_bake(const Options& options);
[[nodiscard]] ExitCode run_path(const Options& options);
[[nodiscard]] ExitCode run_sight(const Options& options);
[[nodiscard]] ExitCode run_calibrate(const Options& options);
[[nodiscard]] ExitCode run_fit(const Options& options);
[[nodiscard]] ExitCode run_explain(const Options& options);
[[nodiscard]] ExitCode run_evolve(const Options& options);
[[nodiscard]] ExitCode run_replay(const Options& options);
[[nodiscard]] ExitCode run_batch(const Options& options);
[[nodiscard]] ExitCode run_merge(const Options& options);
// Checks one level for `run`. It is internal, and not listed in the help.
[[nodiscard]] ExitCode run_worker(const Options& options);

// What `generate --list` prints: the one kind, or every kind and stage if it is empty. Throws InputError.
[[nodiscard]] std::string listing_of(const std::string& kind, bool as_json);

}  // namespace levelproof
