#include "reports/text/junit.h"

#include <fmt/core.h>
#include <pugixml.hpp>

#include <set>
#include <sstream>

#include "core/text.h"
#include "reports/text/escape.h"
#include "reports/text/priorities.h"

namespace levelproof {
namespace {

// CI systems cut or refuse much more than this.
constexpr std::size_t max_details = 200;
constexpr std::size_t longest_line_bytes = 2000;

struct JunitCounts {
  int tests = 0;
  int failures = 0;
  int errors = 0;
  int skipped = 0;
  double time = 0;  // s
};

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
  for (std::size_t i = 0; i < std::min(one.details.size(), max_details); ++i)
    text += printable(shortened(one.details[i], longest_line_bytes)) + '\n';
  if (one.details.size() > max_details)
    text += fmt::format("and {} more lines; report.json has them all\n", one.details.size() - max_details);
  return text;
}

// XML cannot hold control characters at all, so they are spelled out.
void set(pugi::xml_node element, const char* attribute, std::string_view text) {
  element.append_attribute(attribute) = printable(text).c_str();
}

// Some systems show only the name of a case, so it holds the suite's too.
void add_case(pugi::xml_node element, const JunitCase& one, const std::string& suite) {
  set(element, "classname", suite);
  set(element, "name", suite + ": " + one.name);
  set(element, "time", fmt::format("{:.3f}", one.time));
  const std::string message = shortened(one.message, longest_line_bytes);
  if (one.outcome == JunitOutcome::Failure || one.outcome == JunitOutcome::Error) {
    const pugi::xml_node fault = element.append_child(one.outcome == JunitOutcome::Failure ? "failure" : "error");
    set(fault, "type", one.type);
    set(fault, "message", message);
    fault.text() = details_of(one).c_str();
  } else {
    if (one.outcome == JunitOutcome::Skipped) set(element.append_child("skipped"), "message", message);
    if (!one.details.empty()) element.append_child("system-out").text() = details_of(one).c_str();
  }
}

void set_totals(pugi::xml_node element, const std::string& name, const JunitCounts& counts) {
  set(element, "name", name);
  element.append_attribute("tests") = counts.tests;
  element.append_attribute("failures") = counts.failures;
  element.append_attribute("errors") = counts.errors;
  element.append_attribute("skipped") = counts.skipped;
  set(element, "time", fmt::format("{:.3f}", counts.time));
}

void count_cases(const JunitSuite& suite, JunitCounts& counts) {
  for (const JunitCase& one : suite.cases) {
    ++counts.tests;
    if (one.outcome == JunitOutcome::Failure) ++counts.failures;
    if (one.outcome == JunitOutcome::Error) ++counts.errors;
    if (one.outcome == JunitOutcome::Skipped) ++counts.skipped;
    counts.time += one.time;
  }
}

}  // namespace

void write_junit(std::ostream& stream, const JunitSuites& for_each_suite) {
  JunitCounts all;
  for_each_suite([&](const JunitSuite& suite) { count_cases(suite, all); });
  // The suites of a large batch do not fit in memory together, so each is written between the root's tags by itself.
  pugi::xml_document document;
  document.append_child(pugi::node_declaration).append_attribute("version") = "1.0";
  document.first_child().append_attribute("encoding") = "UTF-8";
  set_totals(document.append_child("testsuites"), "levelproof", all);
  std::ostringstream root;
  document.save(root, "", pugi::format_default | pugi::format_no_empty_element_tags);
  const std::size_t end_tag = root.view().rfind('<');
  stream << root.view().substr(0, end_tag) << '\n';

  std::set<std::string> used;
  std::map<std::string, int> repeats;
  for_each_suite([&](const JunitSuite& suite) {
    const std::string plain = printable(suite.name);
    std::string name = plain;
    while (!used.insert(name).second) name = fmt::format("{} ({})", plain, ++repeats[plain] + 1);
    JunitCounts counts;
    count_cases(suite, counts);
    document.reset();
    pugi::xml_node element = document.append_child("testsuite");
    set_totals(element, name, counts);
    for (const JunitCase& one : suite.cases) add_case(element.append_child("testcase"), one, name);
    element.print(stream, "  ", pugi::format_default, pugi::encoding_utf8, 1);
  });
  stream << root.view().substr(end_tag);
}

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
  std::ostringstream stream;
  write_junit(stream, [&](const auto& use) { std::ranges::for_each(suites, use); });
  return stream.str();
}

}  // namespace levelproof
