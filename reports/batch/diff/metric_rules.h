// Says which metrics can fail a comparison, and by how much each may get worse.
#pragma once

#include "reports/batch/diff/diff.h"

namespace levelproof {

inline constexpr std::string_view timing_prefix = "timing.";
inline constexpr std::string_view budget_prefix = "budget.";

// The DEVICE of budget.DEVICE.NAME, or nothing.
[[nodiscard]] std::string device_of(const std::string& metric);

// A pattern for budget.NAME matches it on every device.
[[nodiscard]] bool matches_pattern(std::string_view pattern, const std::string& metric);

// The metric with its direction and tolerance. Without `has_defaults`, only one that a rule names can be worse.
// `passes` is how often its device draws each mesh.
[[nodiscard]] MetricChange change_under_rules(const std::string& metric, const Policy& policy, bool has_defaults,
                                              double passes = 1);

}  // namespace levelproof
