// Writes results as JUnit XML, for CI systems.
#pragma once

#include <functional>
#include <iosfwd>

#include "scenarios/report.h"

namespace levelproof {

enum class JunitOutcome : std::uint8_t { Passed, Failure, Error, Skipped };

// All text is plain, and is escaped as it is written.
struct JunitCase {
  std::string name{};
  JunitOutcome outcome = JunitOutcome::Passed;
  std::string type{};                  // of a failure or an error
  std::string message{};               // one line
  std::vector<std::string> details{};  // lines
  double time = 0;                     // s
};

struct JunitSuite {
  std::string name{};
  std::vector<JunitCase> cases{};
};

// Passes each suite to the function that it is given. It is called twice, since the file starts with the totals.
using JunitSuites = std::function<void(const std::function<void(const JunitSuite&)>&)>;

// A suite whose name has been used gets a number after it, so that every case has a name of its own.
void write_junit(std::ostream& stream, const JunitSuites& for_each_suite);

// Makes one case for each check. An inconclusive check is an error, because a skip would look green.
[[nodiscard]] JunitSuite junit_suite_of(const Report& report);

[[nodiscard]] std::string junit_xml(const std::vector<JunitSuite>& suites);

}  // namespace levelproof
