// Runs checks on a level.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "level/level.h"
#include "level/profile.h"
#include "scenarios/report.h"

namespace levelproof {

// What the built-in checks share. It is not part of the public interface.
class Workspace;

struct CheckContext {
  const Level& level;
  const Profile& profile;
  Workspace& workspace;
};

struct FindingCode {
  std::string code{};
  Severity severity = Severity::Error;  // unless the profile says otherwise
  std::string meaning{};
  std::string remedy{};
};

struct Check {
  std::string name{};
  std::vector<FindingCode> codes{};
  // Adds findings, doubts and metrics to the report. Returns false if the level gave it nothing to work on.
  std::function<bool(const CheckContext&, Report&)> run{};
};

struct CheckOptions {
  std::vector<std::string> only{};  // names of checks; empty for all
  std::vector<std::string> skip{};
  int threads = 0;  // 0 for every core; the report does not depend on it
};

[[nodiscard]] std::vector<Check> built_in_checks();

// Throws InputError if the level, the profile or the options cannot be used.
[[nodiscard]] Report check(const Level& level, const Profile& profile = {}, const CheckOptions& options = {},
                           const std::vector<Check>& checks = built_in_checks());

}  // namespace levelproof
