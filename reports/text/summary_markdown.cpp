#include "reports/text/summary_markdown.h"

#include <fmt/core.h>

#include "core/text.h"
#include "reports/text/escape.h"
#include "reports/text/priorities.h"
#include "reports/text/terminal.h"

namespace levelproof {
namespace {

constexpr std::size_t first_priorities = 3;
constexpr std::size_t max_lines = 100;  // of one section
constexpr std::size_t longest_text_bytes = 1000;
// GitHub drops a summary of more than 1 MiB. There are five sections, and a line is at most some tens of kB.
constexpr std::size_t longest_section_bytes = 120'000;

std::string text_of(std::string_view text) { return markdown_text(shortened(text, longest_text_bytes)); }

// `line_of(i)` gives each of `count` lines.
template <typename Line>
std::string section(std::string_view heading, std::string_view table_head, std::size_t count, const Line& line_of) {
  if (count == 0) return "";
  std::string text = fmt::format("\n### {}\n\n{}", heading, table_head);
  std::size_t shown = 0;
  while (shown < std::min(count, max_lines) && text.size() < longest_section_bytes) text += line_of(shown++) + '\n';
  if (shown < count) text += fmt::format("\nAnd {} more, in report.json.\n", count - shown);
  return text;
}

std::string priorities_section(const Report& report) {
  const std::vector<Priority> priorities = priorities_of(report);
  return section("Mend first", "", std::min(priorities.size(), first_priorities), [&](std::size_t i) {
    const Finding& finding = report.findings[priorities[i].findings.front()];
    const auto others = std::ssize(priorities[i].findings) - 1;
    const Advice* advice = advice_for(report, finding);
    return fmt::format("{}. **{}** ({}): {}{}.{}", i + 1, text_of(headline_of(finding)), name_of(finding.severity),
                       text_of(finding.message), others > 0 ? fmt::format(", and {} more like it", others) : "",
                       advice == nullptr ? "" : "\n   " + text_of(advice->remedy));
  });
}

std::string checks_section(const Report& report) {
  const std::vector<CheckAccount>& checks = report.layers.checks;
  return section("Checks", "| Check | Verdict | |\n|---|---|---|\n", checks.size(), [&](std::size_t i) {
    const CheckAccount& check = checks[i];
    std::string remark = text_of(check.why_not_checked);
    const auto add = [&](std::ptrdiff_t count, std::string_view noun) {
      if (count > 0) remark += (remark.empty() ? "" : ", ") + counted(count, noun);
    };
    for (const Severity severity : {Severity::Error, Severity::Warning}) {
      const auto is_it = [&](const Finding& found) { return found.check == check.name && found.severity == severity; };
      add(std::ranges::count_if(report.findings, is_it), name_of(severity));
    }
    add(std::ssize(check.doubts), "undecided question");
    return fmt::format("| {} | {} | {} |", text_of(check.name), markdown_verdict(report.checks.at(check.name)), remark);
  });
}

std::string findings_section(const Report& report) {
  const char* head = "| Severity | Code | Finding | Fingerprint |\n|---|---|---|---|\n";
  return section("Findings", head, report.findings.size(), [&](std::size_t i) {
    const Finding& finding = report.findings[i];
    return fmt::format("| {} | {} | {} | {} |", name_of(finding.severity), text_of(finding.code),
                       text_of(finding.message), text_of(finding.fingerprint));
  });
}

}  // namespace

std::string markdown_verdict(Verdict verdict) {
  constexpr std::array<std::string_view, 4> words{"✅ pass", "❌ fail", "❓ inconclusive", "➖ not checked"};
  return std::string(words.at(static_cast<std::size_t>(verdict)));
}

std::string summary_markdown(const Report& report) {
  const auto doubt = [&](std::size_t i) { return "- " + text_of(report.doubts[i].message); };
  const auto note = [&](std::size_t i) { return "- " + text_of(report.notes[i]); };
  return fmt::format("## {}: {}\n\n{}.\n", markdown_verdict(report.verdict), text_of(report.level), tally_of(report)) +
         priorities_section(report) + section("Undecided", "", report.doubts.size(), doubt) + checks_section(report) +
         findings_section(report) + section("Assumed or left out", "", report.notes.size(), note);
}

}  // namespace levelproof
