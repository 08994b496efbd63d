#include "reports/report_html.h"

#include <fmt/core.h>
#include <zlib.h>

#include <stdexcept>

#include "reports/escape.h"
#include "reports/page_assets.h"
#include "reports/page_data.h"
#include "reports/priorities.h"
#include "reports/terminal.h"

namespace levelproof {
namespace {

constexpr std::size_t most_plain_priorities = 20;
constexpr std::size_t longest_plain_bytes = 2000;
// Higher levels take several times as long, and save a tenth.
constexpr int compression_level = 4;

std::string deflated(const std::string& text) {
  uLongf size = compressBound(text.size());
  std::string bytes(size, '\0');
  if (compress2(reinterpret_cast<Bytef*>(bytes.data()), &size, reinterpret_cast<const Bytef*>(text.data()), text.size(),
                compression_level) != Z_OK)
    throw std::runtime_error("the data of report.html could not be compressed");
  bytes.resize(size);
  return bytes;
}

// Some CI servers forbid all scripts in artefacts. This is what is seen there.
std::string plain_summary(const Report& report) {
  std::string html;
  const auto add_item = [&](std::string_view head, std::string_view text) {
    html += fmt::format("<li><b>{}</b>: {}</li>\n", xml_text(head), xml_text(shortened(text, longest_plain_bytes)));
  };
  const std::vector<Priority> priorities = priorities_of(report);
  for (std::size_t i = 0; i < std::min(priorities.size(), most_plain_priorities); ++i) {
    const Finding& finding = report.findings[priorities[i].findings.front()];
    add_item(fmt::format("{} ({})", headline_of(finding), name_of(finding.severity)), finding.message);
  }
  for (std::size_t i = 0; i < std::min(report.doubts.size(), most_plain_priorities); ++i)
    add_item("Undecided", report.doubts[i].message);
  for (const CheckAccount& check : report.layers.checks) {
    if (!check.why_not_checked.empty()) add_item(check.name + " was not checked", check.why_not_checked);
  }
  return html;
}

// Puts each value in place of its {{NAME}}. The values themselves are not searched.
std::string filled(std::string_view form, const std::map<std::string_view, std::string_view>& values) {
  std::string text;
  for (std::size_t open = form.find("{{"); open != std::string_view::npos; open = form.find("{{")) {
    const std::size_t close = form.find("}}", open);
    text.append(form.substr(0, open)).append(values.at(form.substr(open + 2, close - open - 2)));
    form.remove_prefix(close + 2);
  }
  return text.append(form);
}

}  // namespace

std::string report_html(const Level& level, const Report& report) {
  const PageAssets assets = page_assets();
  return filled(assets.form, {{"style", assets.style},
                              {"script", assets.script},
                              {"script_hash", base64(assets.script_sha256)},
                              {"three", assets.three},
                              {"three_hash", base64(assets.three_sha256)},
                              {"three_licence", assets.three_licence},
                              {"level", xml_text(report.level)},
                              {"verdict", name_of(report.verdict)},
                              {"tally", xml_text(tally_of(report))},
                              {"plain_summary", plain_summary(report)},
                              {"data", base64(deflated(page_data(level, report)))}});
}

}  // namespace levelproof
