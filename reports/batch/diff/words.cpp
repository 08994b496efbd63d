#include "reports/batch/diff/words.h"

#include <fmt/format.h>

#include <set>

#include "core/text.h"

namespace levelproof {
namespace {

constexpr double min_shown_chance = 1e-12;

std::string word_for(ChangeKind kind, bool is_exact) {
  return kind == ChangeKind::Same && !is_exact ? "within chance"
                                               : std::string(change_kind_names.at(static_cast<std::size_t>(kind)));
}

DiffSection list_of(std::string title, const std::vector<std::string>& sentences) {
  DiffSection section{std::move(title)};
  for (const std::string& sentence : sentences) section.rows.push_back({sentence});
  return section;
}

DiffSection commands_section(const Comparison& comparison) {
  DiffSection section{"To see them again", {"Cause", "Command"}};
  std::map<std::string, std::string> commands;
  for (const RateChange& rate : comparison.rates) {
    if (rate.kind == ChangeKind::Worse && rate.key != any_error_key) commands[rate.key] = rate.example.command;
  }
  for (const CauseChange& cause : comparison.causes) {
    if (cause.severity == Severity::Error && !cause.example.level.empty()) commands[cause.key] = cause.example.command;
  }
  for (const auto& [key, command] : commands) {
    if (!command.empty()) section.rows.push_back({key, command});
  }
  return section;
}

DiffSection causes_section(const Comparison& comparison) {
  DiffSection section{"Findings by cause",
                      {"Cause", "Severity", "New", "Known", "Moved", "Waived", "Mended", "Unchecked"}};
  for (const CauseChange& cause : comparison.causes) {
    std::vector<std::string> row{cause.key, std::string(name_of(cause.severity))};
    for (const int count : cause.findings) row.push_back(std::to_string(count));
    section.rows.push_back(row);
  }
  return section;
}

DiffSection rates_section(const Comparison& comparison) {
  DiffSection section{"Levels with each cause, on other seeds",
                      {"Cause", "Severity", "Old", "New", "Corrected p", "Result"}};
  for (const RateChange& rate : comparison.rates) {
    section.rows.push_back({rate.key, std::string(name_of(rate.severity)),
                            fmt::format("{} of {}", rate.before, comparison.paired + comparison.only_old),
                            fmt::format("{} of {}", rate.after, comparison.only_new),
                            chance_text(rate.significance.adjusted), word_for(rate.kind, false)});
  }
  return section;
}

DiffSection findings_section(const Comparison& comparison, FindingState state, std::string title) {
  const auto index = static_cast<std::size_t>(state);
  DiffSection section{std::move(title),
                      {"Level", "Severity", "Cause", "Fingerprint", "Finding"},
                      {},
                      comparison.errors.at(index) + comparison.warnings.at(index),
                      state != FindingState::New};
  for (const FindingChange& change : comparison.findings) {
    const LevelFinding& finding = change.finding;
    if (change.state == state)
      section.rows.push_back({change.level, std::string(name_of(finding.severity)), cause_key(finding),
                              finding.fingerprint, finding.message});
  }
  return section;
}

std::string levels_in_words(const MetricChange& change) {
  if (!change.is_paired) return "other seeds";
  if (!change.is_comparable) return "only where errors differ";
  if (change.rises + change.falls > 0)
    return fmt::format("{} up, {} down of {}", change.rises, change.falls, change.levels_after);
  return change.mean_before != change.mean_after ? "within the tolerance" : "";
}

std::vector<std::string> row_of(const MetricChange& change) {
  const bool is_tested = !change.is_paired || change.levels_after > 1;
  return {change.name,
          format_number(change.mean_before),
          format_number(change.mean_after),
          change_in_percent(change),
          levels_in_words(change),
          is_tested ? chance_text(change.significance.adjusted) : "",
          word_for(change.kind, change.is_paired && !change.is_noisy) + (change.is_noisy ? ", noisy" : "")};
}

// Adds a section for each device that has changes, the worse first, then the unchanged metrics and the timings.
void add_metric_sections(const Comparison& comparison, std::vector<DiffSection>& sections) {
  const std::vector<std::string> heads{"Metric", "Old mean", "New mean", "Change", "Levels", "Corrected p", "Result"};
  std::vector<MetricChange> changes = comparison.metrics;
  std::ranges::stable_sort(changes, {}, &MetricChange::kind);
  std::map<std::string, DiffSection> by_device;
  DiffSection steady{.title = "Other metrics", .heads = heads, .is_detail = true};
  DiffSection times{.title = "Times on the host (noisy)", .heads = heads, .is_detail = true};
  for (const MetricChange& change : changes) {
    if (change.is_noisy && change.kind != ChangeKind::Worse) {
      times.rows.push_back(row_of(change));
    } else {
      (change.kind == ChangeKind::Same ? steady : by_device[change.device]).rows.push_back(row_of(change));
    }
  }
  for (const auto& [device, section] : by_device)
    sections.push_back({"Metrics that changed" + (device.empty() ? "" : " on " + device), heads, section.rows});
  sections.insert(sections.end(), {steady, times});
}

std::string states_of(const StateCounts& counts) {
  std::vector<std::string> parts;
  for (std::size_t state = 0; state < counts.size(); ++state) {
    if (counts[state] > 0) parts.push_back(fmt::format("{} {}", counts[state], finding_state_names[state]));
  }
  return fmt::format("{}", fmt::join(parts, ", "));
}

}  // namespace

std::vector<DiffSection> sections_of(const Comparison& comparison) {
  std::vector<DiffSection> sections{list_of("Regressions", comparison.regressions),
                                    commands_section(comparison),
                                    list_of("Undecided", comparison.problems),
                                    causes_section(comparison),
                                    rates_section(comparison),
                                    findings_section(comparison, FindingState::New, "New findings")};
  add_metric_sections(comparison, sections);
  sections.insert(
      sections.end(),
      {findings_section(comparison, FindingState::Mended, "Mended findings"),
       findings_section(comparison, FindingState::Unchecked, "Findings that were not checked again"),
       findings_section(comparison, FindingState::Moved, "Moved findings"),
       findings_section(comparison, FindingState::Waived, "Waived findings"),
       findings_section(comparison, FindingState::Known, "Known findings"), list_of("Notes", comparison.notes)});
  std::erase_if(sections, [](const DiffSection& section) { return section.rows.empty(); });
  for (DiffSection& section : sections) section.count = std::max(section.count, static_cast<int>(section.rows.size()));
  return sections;
}

std::string tally_of(const Comparison& comparison) {
  std::string text = counted(comparison.paired, "level") + " paired";
  if (comparison.changed > 0) text += fmt::format(", {} changed", comparison.changed);
  if (comparison.only_old + comparison.only_new > 0)
    text += fmt::format(", {} only old, {} only new", comparison.only_old, comparison.only_new);
  if (const std::string errors = states_of(comparison.errors); !errors.empty()) text += "; errors: " + errors;
  if (const std::string warnings = states_of(comparison.warnings); !warnings.empty()) text += "; warnings: " + warnings;
  // A metric may be compared twice: in pairs, and on other seeds.
  std::set<std::string> gated;
  std::set<std::string> worse;
  for (const MetricChange& change : comparison.metrics) {
    if (change.worse != WorseWhen::Never) gated.insert(change.name);
    if (change.kind == ChangeKind::Worse) worse.insert(change.name);
  }
  return gated.empty()
             ? text
             : fmt::format("{}; {} of {} worse", text, worse.size(), counted(std::ssize(gated), "gated metric"));
}

std::string change_in_percent(const MetricChange& change) {
  if (change.mean_before == change.mean_after) return "0%";
  if (change.mean_before == 0) return "from 0";
  const double percent = 100 * (change.mean_after - change.mean_before) / std::abs(change.mean_before);
  return std::abs(percent) < 1 ? fmt::format("{:+.2g}%", percent) : fmt::format("{:+.1f}%", percent);
}

std::string chance_text(double chance) {
  return chance < min_shown_chance ? fmt::format("{:g} or less", min_shown_chance) : fmt::format("{:.2g}", chance);
}

}  // namespace levelproof
