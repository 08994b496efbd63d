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

// Does the work of one check, which fills `result`, and tells the workspace's meter. It does not begin after a stop,
// and stops the other checks if it runs out of memory, since what they share may then be half changed.
void run_watched(std::string_view check, const Workspace& workspace, CheckResult& result,
                 const std::function<void()>& work);

// Each check must be of the form that returns its result.
[[nodiscard]] std::vector<CheckRun> run_side_by_side(std::span<const Check* const> checks, const Workspace& workspace);

}  // namespace levelproof
