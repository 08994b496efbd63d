// Runs checks side by side, as far as their declared inputs allow. The results are those of running them in turn.
#pragma once

#include <exception>
#include <span>

#include "scenarios/shared/workspace.h"

namespace levelproof {

using ExamineFunction = std::variant_alternative_t<0, CheckFunction::variant>;

struct CheckRun {
  CheckResult result{};
  double seconds = 0;
  std::exception_ptr error{};  // that the check threw
};

// Each check must be of the form that returns its result.
[[nodiscard]] std::vector<CheckRun> run_side_by_side(std::span<const Check* const> checks, const Workspace& workspace);

}  // namespace levelproof
