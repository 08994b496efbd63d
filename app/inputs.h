// Records in a report how it was made, and restores that level and profile so that its findings can be replayed.
#pragma once

#include "app/options/options.h"
#include "scenarios/report.h"

namespace levelproof {

void record_inputs(const Options& options, const Level& level, const Profile& profile, Report& report);

struct RestoredInputs {
  Level level;
  Profile profile;
  std::vector<std::string> notes;
};

// `options.level` names another level, or is empty. Settings on the command line count only for a report that has none
// of its own. Throws InputError.
[[nodiscard]] RestoredInputs restore_inputs(const Options& options, const Report& report,
                                            const std::filesystem::path& report_file);

}  // namespace levelproof
