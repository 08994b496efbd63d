#include "app/commands.h"

namespace levelproof {

void add_evolve_options(CLI::App& /*command*/, Options& /*options*/) {}

ExitCode run_evolve(const Options& /*options*/) { throw InputError("evolve is not built yet"); }

}  // namespace levelproof
