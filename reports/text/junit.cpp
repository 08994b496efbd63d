#include "reports/text/junit.h"

#include <fmt/core.h>

#include <sstream>

#include "reports/text/escape.h"
#include "reports/text/priorities.h"

namespace levelproof {
namespace {

// CI systems cut or refuse much more than this.
constexpr std::size_t most_details = 200;
constexpr std::size_t longest_line_bytes = 2000;

void add_findings(const Report& report, const std::string& check, JunitCase& result) {
  std::set<std::string> advised;
  for (const Finding& finding : report.findings) {
    if (finding.check != check) continue;
    result.details.push_back(fmt::format("{}: {} [{}, fingerprint {}]", name_of(finding.severity), finding.message,
                                         finding.code, finding.fingerprint));
    if (const Advice* advice = advice_for(report, finding); advice != nullptr && advised.insert(finding.code).second)
      result.details.push_back("  To mend it: " + advice->remedy);
    if (finding.severity != Severity::Error || !result.type.empty()) continue;
    result.type = finding.code;
    result.message = finding.message;
  }
}

JunitCase case_of(const Report& report, const std::string& check, Verdict verdict) {
  JunitCase result{.name = check};
  if (const auto time = report.timing.find(check + "_s"); time != report.timing.end()) result.time = time->second;
  const auto found = std::ranges::find(report.layers.checks, check, &CheckAccount::name);
  const CheckAccount account = found == report.layers.checks.end() ? CheckAccount{} : *found;
  add_findings(report, check, result);
  for (const int doubt : account.doubts) result.details.push_back("inconclusive: " + report.doubts.at(doubt).message);
  if (verdict == Verdict::Fail) {
    result.outcome = JunitOutcome::Failure;
  } else if (verdict == Verdict::Inconclusive) {
    result.outcome = JunitOutcome::Error;
    result.type = name_of(verdict);
    result.message = account.doubts.empty() ? result.type : report.doubts.at(account.doubts.front()).message;
  } else if (verdict == Verdict::NotChecked) {
    result.outcome = JunitOutcome::Skipped;
    result.message = "not checked: " + account.why_not_checked;
  }
  return result;
}

std::string details_of(const JunitCase& one) {
  std::string text;
  for (std::size_t i = 0; i < std::min(one.details.size(), most_details); ++i)
    text += xml_text(shortened(one.details[i], longest_line_bytes)) + '\n';
  if (one.details.size() > most_details)
    text += fmt::format("and {} more lines; report.json has them all\n", one.details.size() - most_details);
  return text;
}

// Some systems show only the name of a case, so it holds the suite's too.
std::string xml_of(const JunitCase& one, const std::string& suite) {
  std::string xml = fmt::format(R"(    <testcase classname="{0}" name="{0}: {1}" time="{2:.3f}">)", suite,
                                xml_text(one.name), one.time);
  const std::string message = xml_text(shortened(one.message, longest_line_bytes));
  if (one.outcome == JunitOutcome::Failure || one.outcome == JunitOutcome::Error) {
    xml += fmt::format(R"(<{0} type="{1}" message="{2}">{3}</{0}>)",
                       one.outcome == JunitOutcome::Failure ? "failure" : "error", xml_text(one.type), message,
                       details_of(one));
  } else {
    if (one.outcome == JunitOutcome::Skipped) xml += fmt::format(R"(<skipped message="{}"/>)", message);
    if (!one.details.empty()) xml += fmt::format("<system-out>{}</system-out>", details_of(one));
  }
  return xml + "</testcase>\n";
}

std::string attributes_of(const JunitCounts& counts) {
  return fmt::format(R"(tests="{}" failures="{}" errors="{}" skipped="{}" time="{:.3f}")", counts.tests,
                     counts.failures, counts.errors, counts.skipped, counts.time);
}

}  // namespace

void count_cases(const JunitSuite& suite, JunitCounts& counts) {
  for (const JunitCase& one : suite.cases) {
    ++counts.tests;
    if (one.outcome == JunitOutcome::Failure) ++counts.failures;
    if (one.outcome == JunitOutcome::Error) ++counts.errors;
    if (one.outcome == JunitOutcome::Skipped) ++counts.skipped;
    counts.time += one.time;
  }
}

JunitWriter::JunitWriter(std::ostream& stream, const JunitCounts& all) : stream_(stream) {
  stream_ << "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n";
  stream_ << fmt::format("<testsuites name=\"levelproof\" {}>\n", attributes_of(all));
}

void JunitWriter::write(const JunitSuite& suite) {
  const std::string plain = xml_text(suite.name);
  std::string name = plain;
  while (!used_.insert(name).second) name = fmt::format("{} ({})", plain, ++repeats_[plain] + 1);
  JunitCounts counts;
  count_cases(suite, counts);
  stream_ << fmt::format("  <testsuite name=\"{}\" {}>\n", name, attributes_of(counts));
  for (const JunitCase& one : suite.cases) stream_ << xml_of(one, name);
  stream_ << "  </testsuite>\n";
}

void JunitWriter::finish() { stream_ << "</testsuites>\n"; }

JunitSuite junit_suite_of(const Report& report) {
  JunitSuite suite{.name = report.level};
  for (const auto& [check, verdict] : report.checks) suite.cases.push_back(case_of(report, check, verdict));
  const auto is_skipped = [](const JunitCase& one) { return one.outcome == JunitOutcome::Skipped; };
  if (std::ranges::all_of(suite.cases, is_skipped)) {
    for (JunitCase& one : suite.cases) {
      one.outcome = JunitOutcome::Error;
      one.type = name_of(Verdict::Inconclusive);
      one.message += "; nothing was checked at all";
    }
  }
  return suite;
}

std::string junit_xml(const std::vector<JunitSuite>& suites) {
  JunitCounts all;
  for (const JunitSuite& suite : suites) count_cases(suite, all);
  std::ostringstream stream;
  JunitWriter writer(stream, all);
  for (const JunitSuite& suite : suites) writer.write(suite);
  writer.finish();
  return stream.str();
}

}  // namespace levelproof
