#include "reports/batch/summary/words.h"

#include <fmt/core.h>

#include <span>

#include "core/text.h"

namespace levelproof {

// Uses enough decimals that only 0 and 1 are shown as 0% and 100%.
std::string percent_words(double share) {
  constexpr int max_decimals = 5;
  const double percent = 100 * share;
  const double from_end = std::min(percent, 100 - percent);
  int decimals = 1;
  while (decimals < max_decimals && from_end > 0 && from_end * std::pow(10, decimals) < 10) ++decimals;
  std::string text = fmt::format("{:.{}f}", std::max(0.0, percent), decimals);
  text.erase(text.find_last_not_of('0') + 1);
  if (text.ends_with('.')) text.pop_back();
  return text + '%';
}

std::string batch_tally(const BatchSummary& summary) {
  std::string tally =
      fmt::format("{}: {} passed, {} failed", counted(summary.levels, "level"), summary.passed, summary.failed);
  if (summary.inconclusive > 0) tally += fmt::format(", {} inconclusive", summary.inconclusive);
  if (summary.crashed > 0) tally += fmt::format(", {} crashed", summary.crashed);
  if (summary.missing > 0) tally += fmt::format(", {} missing", summary.missing);
  return tally;
}

std::string failure_rate_words(const BatchSummary& summary) {
  const int present = summary.levels - summary.missing;
  if (present == 0) return "unknown, since no level has a result";
  return fmt::format("{} ({} of {}; {} interval {} to {})", percent_words(summary.failure_rate), summary.failing,
                     present, percent_words(failure_rate_confidence), percent_words(summary.interval.low),
                     percent_words(summary.interval.high));
}

std::string how_often(const BatchSummary& summary, const CauseGroup& cause) {
  const int present = std::max(1, summary.levels - summary.missing);
  return fmt::format("{} of {} ({}){}", cause.count, counted(present, "level"),
                     percent_words(static_cast<double>(cause.count) / present),
                     cause.since.empty() ? "" : ", since " + cause.since);
}

std::vector<std::string> asset_lines(const CauseGroup& cause) {
  constexpr std::size_t most = 5;
  std::vector<std::string> lines;
  for (const AssetCount& asset : std::span(cause.assets).first(std::min(cause.assets.size(), most))) {
    lines.push_back(fmt::format(
        "{} {} in {}", asset.asset, asset.effect,
        asset.count == 1 ? "level " + asset.level : fmt::format("{} levels, such as {}", asset.count, asset.level)));
  }
  return lines;
}

std::vector<std::string> error_lines(std::string_view standard_error, std::size_t most) {
  std::vector<std::string> lines;
  for (const std::string_view line : split(standard_error, "\r\n")) {
    if (line.find_first_not_of(" \t") != std::string_view::npos)
      std::ranges::replace(lines.emplace_back(line), '\t', ' ');
  }
  if (lines.size() <= most) return lines;
  // A compiler or a sanitizer names the cause first, and Python last.
  const auto first_cut = static_cast<std::ptrdiff_t>(most / 2);
  const auto cut = static_cast<std::ptrdiff_t>(lines.size() - most + 1);
  lines.erase(lines.begin() + first_cut + 1, lines.begin() + first_cut + cut);
  lines[first_cut] = fmt::format("[{} left out]", counted(cut, "line"));
  return lines;
}

std::string kept_file_of(const BatchSummary& summary, const KeptLevels& kept, const std::string& level) {
  const auto folder = kept.find(level);
  if (folder == kept.end()) return {};
  const LevelTable& table = summary.table;
  const auto row = std::ranges::find(table.names, level);
  const bool has_crashed =
      row != table.names.end() && table.statuses[row - table.names.begin()] == LevelStatus::Crashed;
  return folder->second + (has_crashed ? "/standard-error.txt" : "/report.html");
}

}  // namespace levelproof
