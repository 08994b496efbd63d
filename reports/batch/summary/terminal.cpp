// Writes a batch's summary for a terminal.
#include <fmt/core.h>

#include "core/text.h"
#include "reports/batch/summary/words.h"
#include "reports/text/escape.h"

namespace levelproof {
namespace {

constexpr std::size_t max_problems = 20;
constexpr std::size_t max_causes = 20;
constexpr std::size_t max_warnings = 5;
constexpr std::size_t max_error_lines = 7;
constexpr std::size_t longest_message_bytes = 400;

std::string line_of(std::string_view head, std::string_view text) {
  return printable(fmt::format("{}{}", head, text)) + '\n';
}

// `text_of(item)` gives the lines of each.
template <typename Item, typename Text>
std::string listed(std::string_view kind, const std::vector<Item>& items, std::size_t most, const Text& text_of) {
  std::string text;
  for (std::size_t i = 0; i < std::min(items.size(), most); ++i) text += fmt::format("{}: {}", kind, text_of(items[i]));
  if (items.size() > most) text += fmt::format("{}: and {} more, in summary.json\n", kind, items.size() - most);
  return text;
}

std::string cause_in_full(const BatchSummary& summary, const KeptLevels& kept, const CauseGroup& cause) {
  const CauseExample& example = cause.example;
  std::string text = line_of(cause.key + ": ", how_often(summary, cause));
  for (const std::string& line : asset_lines(cause))
    text += line_of("  asset: ", shortened(line, longest_message_bytes));
  text += line_of("  example: ", example.level + ": " + shortened(example.message, longest_message_bytes));
  for (const std::string& line : error_lines(example.standard_error, max_error_lines))
    text += line_of("    | ", shortened(line, longest_message_bytes));
  if (!example.command.empty()) text += line_of("  command: ", example.command);
  if (const std::string file = kept_file_of(summary, kept, example.level); !file.empty())
    text += line_of("  kept: ", file);
  return text;
}

}  // namespace

std::string batch_terminal(const BatchSummary& summary, const KeptLevels& kept) {
  const auto plain = [](const std::string& text) { return line_of("", text); };
  const auto in_full = [&](const CauseGroup& cause) { return cause_in_full(summary, kept, cause); };
  const auto warning = [&](const CauseGroup& cause) {
    return line_of(cause.key + ": ", how_often(summary, cause) + ", such as " + cause.example.level);
  };
  const auto waived = [&](const CauseGroup& cause) {
    return line_of(cause.key + ": ", fmt::format("{}, until {}: {}", how_often(summary, cause), cause.expires,
                                                 shortened(cause.reason, longest_message_bytes)));
  };
  std::string text = listed("problem", summary.problems, max_problems, plain);
  text += listed("error", summary.causes, max_causes, in_full);
  text += listed("inconclusive", summary.undecided, max_warnings, in_full);
  for (const GateResult& gate : summary.gates) {
    if (gate.verdict != Verdict::Pass)
      text += line_of("gate: ", fmt::format("{}: {}: {}", gate.name, name_of(gate.verdict), gate.message));
  }
  text += listed("warning", summary.warnings, max_warnings, warning);
  text += listed("waived", summary.waived, max_warnings, waived);
  text += listed("note", summary.notes, max_problems, plain);
  text += line_of("", batch_tally(summary));
  text += line_of("failure rate: ", failure_rate_words(summary));
  return text + line_of("verdict: ", fmt::format("{} ({})", name_of(summary.verdict), summary.title));
}

}  // namespace levelproof
