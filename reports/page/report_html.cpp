#include "reports/page/report_html.h"

#include <fmt/core.h>

#include "core/base64.h"
#include "report_page.inc"
#include "reports/page/data.h"
#include "reports/page/form.h"
#include "reports/text/escape.h"
#include "reports/text/priorities.h"
#include "reports/text/terminal.h"

namespace levelproof {
namespace {

constexpr std::size_t max_plain_priorities = 20;
constexpr std::size_t longest_plain_bytes = 2000;

// Some CI servers forbid all scripts in artefacts. This is what is seen there.
std::string plain_summary(const Report& report) {
  std::string html;
  const auto add_item = [&](std::string_view head, std::string_view text) {
    html += fmt::format("<li><b>{}</b>: {}</li>\n", xml_text(head), xml_text(shortened(text, longest_plain_bytes)));
  };
  const std::vector<Priority> priorities = priorities_of(report);
  for (std::size_t i = 0; i < std::min(priorities.size(), max_plain_priorities); ++i) {
    const Finding& finding = report.findings[priorities[i].findings.front()];
    add_item(fmt::format("{} ({})", headline_of(finding), name_of(finding.severity)), finding.message);
  }
  for (std::size_t i = 0; i < std::min(report.doubts.size(), max_plain_priorities); ++i)
    add_item("Undecided", report.doubts[i].message);
  for (const CheckAccount& check : report.layers.checks) {
    if (!check.why_not_checked.empty()) add_item(check.name + " was not checked", check.why_not_checked);
  }
  return html;
}

}  // namespace

std::string report_html(const Level& level, const Report& report) {
  return filled_template(report_page::html, {{"style", report_page::style},
                                             {"script", report_page::script},
                                             {"script_hash", base64(report_page::script_sha256)},
                                             {"three", report_page::three},
                                             {"three_hash", base64(report_page::three_sha256)},
                                             {"three_licence", report_page::three_licence},
                                             {"level", xml_text(report.level)},
                                             {"verdict", name_of(report.verdict)},
                                             {"tally", xml_text(tally_of(report))},
                                             {"plain_summary", plain_summary(report)},
                                             {"data", packed_for_page(page_data(level, report))}});
}

}  // namespace levelproof
