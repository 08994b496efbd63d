// batch.json, and the part of it that a worker needs.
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

// What keeps the results of the two from being one batch, such as "timeout is 5, not 600". Empty if nothing does.
[[nodiscard]] std::string difference_between(const BatchPlan& expected, const BatchPlan& found);

}  // namespace levelproof
