#include "app/commands.h"

namespace levelproof {

void add_replay_options(CLI::App& /*command*/, Options& /*options*/) {}

ExitCode run_replay(const Options& /*options*/) { throw InputError("replay is not built yet"); }

}  // namespace levelproof
