// Helpers for tests of whole checks.
#pragma once

#include <gmock/gmock.h>

#include <functional>
#include <string>
#include <vector>

#include "scenarios/check.h"
#include "tests/support/scene_builder.h"

namespace levelproof::test {

// Runs the test with a few seeds, or with as many as LEVELPROOF_SEEDS says.
void for_each_seed(int usual_count, const std::function<void(Random&)>& test);

// The same, and also with the seeds that once found a fault.
void for_each_seed(int usual_count, const std::vector<int>& telling_seeds, const std::function<void(Random&)>& test);

[[nodiscard]] std::vector<std::string> codes_of(const Report& report, Severity severity = Severity::Error);
// The first finding with the code. Throws if there is none.
[[nodiscard]] const Finding& finding_of(const Report& report, const std::string& code);
[[nodiscard]] const TargetResult& target_of(const Report& report, const std::string& name);

// Runs `reach`, and audits each route: it is played again from its controls, and Bullet must find the body
// inside no solid.
[[nodiscard]] Report audited_check(const Level& level, const Profile& profile = {});

[[nodiscard]] testing::AssertionResult passes(const Report& report);
// The level has just one error, with this code and cause.
[[nodiscard]] testing::AssertionResult fails_by(const Report& report, const std::string& code, CauseKind kind,
                                                double measured, double tolerance = 0.02);

}  // namespace levelproof::test
