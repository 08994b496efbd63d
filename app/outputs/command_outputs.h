// Lists what each command writes, and the inputs that it must leave alone.
#pragma once

#include "app/options/options.h"
#include "app/outputs/outputs.h"

namespace levelproof {

[[nodiscard]] Outputs check_outputs(const Options& options);
// Of `run` and `merge`. Throws InputError if another run is writing the batch.
[[nodiscard]] Outputs batch_outputs(const Options& options);
[[nodiscard]] Outputs diff_outputs(const Options& options);
[[nodiscard]] Outputs inspect_outputs(const Options& options);
[[nodiscard]] Outputs bake_outputs(const Options& options);
[[nodiscard]] Outputs evolve_outputs(const Options& options);
[[nodiscard]] Outputs init_outputs(const Options& options);
[[nodiscard]] Outputs generate_outputs(const Options& options);
[[nodiscard]] Outputs replay_outputs(const Options& options);
[[nodiscard]] Outputs calibrate_outputs(const Options& options);
[[nodiscard]] Outputs fit_outputs(const Options& options);

}  // namespace levelproof
