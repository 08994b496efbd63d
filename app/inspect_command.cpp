#include <fmt/core.h>

#include "app/commands.h"
#include "reports/inspection.h"

namespace levelproof {

ExitCode run_inspect(const Options& options) {
  const Level level = level_of(options, profile_of(options));
  fmt::print("{}", options.json ? inspection_json(level) : inspection_text(level));
  return ExitPass;
}

}  // namespace levelproof
