#include "app/batch/sources.h"

#include <fmt/core.h>

#include <chrono>

#include "app/batch/seeds.h"
#include "app/batch/store.h"
#include "reports/json/report_reader.h"

namespace levelproof {
namespace {

namespace fs = std::filesystem;

std::string date_text(const std::chrono::year_month_day& date) {
  return fmt::format("{:04}-{:02}-{:02}", static_cast<int>(date.year()), static_cast<unsigned>(date.month()),
                     static_cast<unsigned>(date.day()));
}

bool is_calendar_date(std::string_view text) {
  if (text.size() != std::string_view("YYYY-MM-DD").size()) return false;
  const auto part = [&](int start, int size) {
    return static_cast<int>(whole_number(text.substr(start, size)).value_or(0));
  };
  const std::chrono::year_month_day date = std::chrono::year(part(0, 4)) / part(5, 2) / part(8, 2);
  return date.ok() && date_text(date) == text;
}

}  // namespace

OutcomeSource outcomes_at(const fs::path& path) {
  const bool names_batch_file = path.filename() == "summary.json" || path.filename() == "batch.json";
  const fs::path folder = names_batch_file ? path.parent_path() : path;
  if (holds_batch(folder)) return outcomes_in(folder, load_plan(folder));
  if (names_batch_file)
    throw InputError(
        fmt::format("{}: the whole folder of the batch is needed, with batch.json and results", path.string()));
  std::error_code ignored;
  if (fs::is_directory(path, ignored) && !fs::exists(report_file_at(path), ignored))
    throw InputError(fmt::format("{}: it holds neither a batch nor a report", path.string()));
  const LevelOutcome outcome = outcome_of(load_report(report_file_at(path)));
  return {.title = outcome.name,
          .names = {outcome.name},
          .read = [outcome](int) { return std::optional(outcome); },
          .is_report = true};
}

std::string date_of(const Options& options) {
  const std::string& date = options.batch.date;
  if (date.empty()) return date_text(std::chrono::floor<std::chrono::days>(std::chrono::system_clock::now()));
  if (!is_calendar_date(date)) throw InputError(fmt::format("--date {}: expected a day as YYYY-MM-DD", date));
  return date;
}

Policy policy_of(const Options& options) {
  Policy policy = options.batch.no_gates ? Policy{} : load_policy(settings_file_of(options), options.overrides);
  policy.today = date_of(options);
  return policy;
}

}  // namespace levelproof
