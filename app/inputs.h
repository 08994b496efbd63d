// What a report keeps of how it was made, so that its findings can be played again.
#pragma once

#include "app/options.h"
#include "scenarios/report.h"

namespace levelproof {

void record_inputs(const Options& options, const Level& level, const Profile& profile, Report& report);

}  // namespace levelproof
