// Reads and writes batch.json, and the settings from it that a worker process needs.
#pragma once

#include "app/batch/plan.h"

namespace levelproof {

[[nodiscard]] BatchSettings settings_of(const Options& options, const Profile& profile);
[[nodiscard]] Profile profile_in(const BatchSettings& settings);

// The readers throw an InputError that gives the cause alone.
[[nodiscard]] std::string settings_json(const BatchSettings& settings);
[[nodiscard]] BatchSettings read_settings(const std::string& text);
[[nodiscard]] std::string plan_json(const BatchPlan& plan);
[[nodiscard]] BatchPlan read_plan(const std::string& text);

// Why the results of the two cannot form one batch, such as "timeout is 5, not 600". Empty if they can.
[[nodiscard]] std::string difference_between(const BatchPlan& expected, const BatchPlan& found);

}  // namespace levelproof
