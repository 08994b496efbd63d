// The commands. Each has a file of its own, and throws InputError for what it cannot use.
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
[[nodiscard]] ExitCode run_explain(const Options& options);
[[nodiscard]] ExitCode run_evolve(const Options& options);
[[nodiscard]] ExitCode run_replay(const Options& options);
[[nodiscard]] ExitCode run_batch(const Options& options);
[[nodiscard]] ExitCode run_merge(const Options& options);
// Checks one level for `run`. It is no part of the interface.
[[nodiscard]] ExitCode run_worker(const Options& options);

}  // namespace levelproof
