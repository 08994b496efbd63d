// Writes a batch's summary as summary.md, for the page of a CI job.
#include "reports/text/summary_markdown.h"

#include <fmt/core.h>

#include "core/text.h"
#include "reports/batch/summary/words.h"
#include "reports/text/escape.h"

namespace levelproof {
namespace {

constexpr std::size_t max_section_items = 100;  // of one section
constexpr std::size_t markdown_error_lines = 11;
constexpr std::size_t longest_text_in_markdown_bytes = 1000;
constexpr std::size_t longest_error_line_bytes = 300;
constexpr std::size_t longest_command_bytes = 4000;
// GitHub drops a summary of more than 1 MiB. There are nine sections, and an item is under 60 kB.
constexpr std::size_t longest_section_bytes = 50'000;

std::string text_of(std::string_view text) { return markdown_text(shortened(text, longest_text_in_markdown_bytes)); }

// Unlike a fence, an indent cannot be ended by anything that the line holds.
std::string code_line(std::string_view text, std::size_t max_bytes) {
  return "    " + printable(shortened(text, max_bytes)) + '\n';
}

// `item_text(item)` returns an item's text, without its last line end.
template <typename Items, typename Text>
std::string section(std::string_view heading, std::string_view table_head, const Items& items, const Text& item_text) {
  if (items.empty()) return "";
  std::string text = fmt::format("\n### {}\n\n{}", heading, table_head);
  std::size_t shown = 0;
  for (const auto& item : items) {
    if (shown == max_section_items || text.size() >= longest_section_bytes)
      return text + fmt::format("\nAnd {} more, in summary.json.\n", items.size() - shown);
    text += item_text(item) + '\n';
    ++shown;
  }
  return text;
}

std::string cause_in_markdown(const BatchSummary& summary, const KeptLevels& kept, const CauseGroup& cause) {
  const CauseExample& example = cause.example;
  std::string text = fmt::format("#### {}: {}\n\n", text_of(cause.key), text_of(how_often(summary, cause)));
  for (const std::string& line : asset_lines(cause)) text += "- " + text_of(line) + '\n';
  if (!cause.assets.empty()) text += '\n';
  if (!cause.headline.empty()) text += text_of(cause.headline) + ". ";
  text += fmt::format("Smallest example: {}: {}\n", text_of(example.level), text_of(example.message));
  if (!example.command.empty()) text += '\n' + code_line(example.command, longest_command_bytes);
  const std::vector<std::string> lines = error_lines(example.standard_error, markdown_error_lines);
  if (!lines.empty()) text += "\nStandard error:\n\n";
  for (const std::string& line : lines) text += code_line(line, longest_error_line_bytes);
  // No link, since a CI job's page is not beside the batch's files.
  if (const std::string file = kept_file_of(summary, kept, example.level); !file.empty())
    text += fmt::format("\nKept: {}\n", text_of(file));
  return text;
}

std::string cause_sections(const BatchSummary& summary, const KeptLevels& kept) {
  const auto in_full = [&](const CauseGroup& cause) { return cause_in_markdown(summary, kept, cause); };
  const auto warning = [&](const CauseGroup& cause) {
    return fmt::format("| {} | {} | {}: {} |", text_of(cause.key), text_of(how_often(summary, cause)),
                       text_of(cause.example.level), text_of(cause.example.message));
  };
  const auto waived = [&](const CauseGroup& cause) {
    return fmt::format("| {} | {} | {} | {} |", text_of(cause.key), text_of(how_often(summary, cause)),
                       text_of(cause.expires), text_of(cause.reason));
  };
  return section("Causes", "", summary.causes, in_full) + section("Undecided", "", summary.undecided, in_full) +
         section("Warnings", "| Cause | In | Smallest example |\n|---|---|---|\n", summary.warnings, warning) +
         section("Waived", "| Cause | In | Until | Reason |\n|---|---|---|---|\n", summary.waived, waived);
}

std::string checks_section(const BatchSummary& summary) {
  const char* head = "| Check | Pass | Fail | Inconclusive | Not checked |\n|---|--:|--:|--:|--:|\n";
  return section("Checks", head, summary.checks, [](const auto& check) {
    std::map<Verdict, int> levels = check.second;
    return fmt::format("| {} | {} | {} | {} | {} |", text_of(check.first), levels[Verdict::Pass], levels[Verdict::Fail],
                       levels[Verdict::Inconclusive], levels[Verdict::NotChecked]);
  });
}

std::string metrics_section(const BatchSummary& summary) {
  const char* head = "| Metric | Levels | Least | 5% | Median | 95% | Most |\n|---|--:|--:|--:|--:|--:|--:|\n";
  return section("Metrics", head, summary.metrics, [](const auto& metric) {
    const Distribution& spread = metric.second;
    std::string row = fmt::format("| {} | {} |", text_of(metric.first), spread.count);
    for (const double value : {spread.min, spread.p05, spread.median, spread.p95, spread.max})
      row += fmt::format(" {} |", format_number(value));
    return row;
  });
}

}  // namespace

std::string batch_markdown(const BatchSummary& summary, const KeptLevels& kept) {
  const auto item = [](const std::string& text) { return "- " + text_of(text); };
  const auto gate = [](const GateResult& one) {
    return fmt::format("| {} | {} | {} |", text_of(one.name), markdown_verdict(one.verdict), text_of(one.message));
  };
  return fmt::format("## {}: {}\n\n{}.\n\nFailure rate: {}.\n", markdown_verdict(summary.verdict),
                     text_of(summary.title), batch_tally(summary), failure_rate_words(summary)) +
         section("Problems", "", summary.problems, item) +
         section("Gates", "| Gate | Verdict | |\n|---|---|---|\n", summary.gates, gate) +
         cause_sections(summary, kept) + section("Notes", "", summary.notes, item) + checks_section(summary) +
         metrics_section(summary);
}

}  // namespace levelproof
