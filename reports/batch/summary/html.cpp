// Writes a batch's summary as summary.html. Its script and styles are in web/.
#include <fmt/core.h>

#include "core/base64.h"
#include "reports/batch/summary/page_data.h"
#include "reports/batch/summary/words.h"
#include "reports/page/form.h"
#include "reports/text/escape.h"
#include "summary_page.inc"

namespace levelproof {
namespace {

constexpr std::size_t max_plain_items = 20;  // of each kind
constexpr std::size_t longest_plain_bytes = 2000;

std::string plain_text(std::string_view text) { return xml_text(shortened(text, longest_plain_bytes)); }

template <typename Item>
std::span<const Item> first_of(const std::vector<Item>& items) {
  return std::span(items).first(std::min(items.size(), max_plain_items));
}

// Some CI servers forbid all scripts in artefacts. This is what is seen there.
std::string plain_summary(const BatchSummary& summary) {
  std::string html;
  for (const std::string& problem : first_of(summary.problems))
    html += fmt::format("<li><b>Problem</b>: {}</li>\n", plain_text(problem));
  for (const GateResult& gate : first_of(summary.gates)) {
    html += fmt::format("<li><b>{} ({})</b>: {}</li>\n", plain_text(gate.name), name_of(gate.verdict),
                        plain_text(gate.message));
  }
  for (const auto& causes : {first_of(summary.causes), first_of(summary.undecided)}) {
    for (const CauseGroup& cause : causes) {
      html += fmt::format("<li><b>{}</b>: {}. Smallest example: {}: {}<pre>{}</pre></li>\n", plain_text(cause.key),
                          plain_text(how_often(summary, cause)), plain_text(cause.example.level),
                          plain_text(cause.example.message), xml_text(cause.example.command));
    }
  }
  return html;
}

}  // namespace

std::string batch_html(const BatchSummary& summary, const KeptLevels& kept, const std::vector<Night>& nights) {
  return filled_template(summary_page::html, {{"report_style", summary_page::report_style},
                                              {"style", summary_page::style},
                                              {"script", summary_page::script},
                                              {"script_hash", base64(summary_page::script_sha256)},
                                              {"title", plain_text(summary.title)},
                                              {"verdict", name_of(summary.verdict)},
                                              {"tally", batch_tally(summary)},
                                              {"failure_rate", failure_rate_words(summary)},
                                              {"plain_summary", plain_summary(summary)},
                                              {"data", packed_for_page(summary_page_data(summary, kept, nights))}});
}

}  // namespace levelproof
