// JUnit's XML, as CI systems read it.
#pragma once

#include <cstdint>
#include <iosfwd>
#include <map>
#include <set>
#include <string>
#include <vector>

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

struct JunitCounts {
  int tests = 0;
  int failures = 0;
  int errors = 0;
  int skipped = 0;
  double time = 0;  // s
};

void count_cases(const JunitSuite& suite, JunitCounts& counts);

// Writes a suite at a time. The file starts with the counts of them all, so those must be known first.
class JunitWriter {
 public:
  JunitWriter(std::ostream& stream, const JunitCounts& all);

  // A suite whose name has been used gets a number after it, so that every case has a name of its own.
  void write(const JunitSuite& suite);
  void finish();

 private:
  std::ostream& stream_;
  std::set<std::string> used_;
  std::map<std::string, int> repeats_;
};

// One case for each check. What is inconclusive is an error, because a skip would look green.
[[nodiscard]] JunitSuite junit_suite_of(const Report& report);

[[nodiscard]] std::string junit_xml(const std::vector<JunitSuite>& suites);

}  // namespace levelproof
