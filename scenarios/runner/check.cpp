#include "scenarios/check.h"

#include <fmt/format.h>

#include <chrono>

#include "core/clock.h"
#include "core/lists.h"
#include "core/text.h"
#include "level/positions.h"
#include "scenarios/balance/balance_check.h"
#include "scenarios/budget/budget_check.h"
#include "scenarios/camera/camera_check.h"
#include "scenarios/creatures/creatures_check.h"
#include "scenarios/geometry/geometry_check.h"
#include "scenarios/lighting/lighting_check.h"
#include "scenarios/portals/portals_check.h"
#include "scenarios/reach/reach_check.h"
#include "scenarios/runner/approaches.h"
#include "scenarios/runner/check_account.h"
#include "scenarios/runner/identity.h"
#include "scenarios/runner/schedule.h"
#include "scenarios/shared/workspace.h"
#include "scenarios/streaming/streaming_check.h"

namespace levelproof {
namespace {

void refuse_unknown_names(const Profile& profile, const CheckOptions& options, const std::vector<Check>& checks) {
  std::vector<std::string> names;
  std::vector<std::string> codes;
  for (const Check& check : checks) {
    names.push_back(check.name);
    for (const FindingCode& code : check.codes) codes.push_back(code.code);
  }
  for (const auto* list : {&options.only, &options.skip}) {
    for (const std::string& name : *list) {
      if (!has(names, name))
        throw InputError(fmt::format("unknown check '{}'; the checks are: {}", name, fmt::join(names, ", ")));
    }
  }
  for (const auto& [code, severity] : profile.severity) {
    if (!has(codes, code)) {
      throw InputError(fmt::format("settings: unknown key 'severity.{}'; did you mean 'severity.{}'?", code,
                                   nearest_word(code, codes)));
    }
  }
}

// A message gives the cell of each position in it, but it need not give the finding's own.
void name_cell(const Frame& frame, Finding& finding) {
  const std::string cell = format_cell(frame, finding.position);
  const bool is_nowhere = finding.code == "missing-marker" && finding.position == Vec3{};
  if (cell.empty() || is_nowhere || finding.message.find(format_position(frame, finding.position)) != std::string::npos)
    return;
  finding.message +=
      finding.subject.empty() ? fmt::format(" (in {})", cell) : fmt::format(" ({} is in {})", finding.subject, cell);
}

// Open floor passes every check, so a map whose walls were not understood must not.
void doubt_unread_walls(const Level& level, Report& report) {
  for (const std::string& note : level.notes) {
    if (!note.starts_with(no_walls_recognised)) continue;
    report.doubts.push_back({.message = note});
    std::erase(report.notes, note);
    if (report.verdict == Verdict::Pass) report.verdict = Verdict::Inconclusive;
  }
}

// How much the report held before a check.
struct ReportSize {
  std::ptrdiff_t findings = 0;
  std::ptrdiff_t doubts = 0;
};

Verdict run_check(const Check& check, std::optional<EarlyRun>& early, const CheckContext& context,
                  const ReportSize& before, Report& report) {
  const auto [old_findings, old_doubts] = before;
  bool was_checked = true;
  try {
    was_checked = early ? early->add_to(report) : check.run(context, report);
  } catch (const GridTooLarge& error) {
    report.doubts.push_back({.message = fmt::format("{} was not finished: {}", check.name, error.what())});
  }

  const auto& overrides = context.profile.severity;
  for (auto finding = report.findings.begin() + old_findings; finding != report.findings.end(); ++finding) {
    if (const auto set = overrides.find(finding->code); set != overrides.end()) finding->severity = set->second;
    finding->check = check.name;
    name_cell(context.level.frame, *finding);
    finding->fingerprint = fingerprint_of(*finding);
  }
  std::erase_if(report.findings, [](const Finding& finding) { return finding.severity == Severity::Off; });
  // A doubt about what could not fail the level anyway does not hold up its verdict.
  std::erase_if(report.doubts, [&](const Doubt& doubt) {
    return overrides.contains(doubt.code) && overrides.at(doubt.code) != Severity::Error;
  });

  const auto is_error = [](const Finding& finding) { return finding.severity == Severity::Error; };
  if (std::any_of(report.findings.begin() + old_findings, report.findings.end(), is_error)) return Verdict::Fail;
  if (std::ssize(report.doubts) > old_doubts) return Verdict::Inconclusive;
  return was_checked ? Verdict::Pass : Verdict::NotChecked;
}

// Where doors change, `reach` first solvers the level with them shut.
void prepare_open_solver(Workspace& workspace) {
  if (!workspace.locks().is_trivial()) std::ignore = workspace.solver(workspace.setup_of(workspace.locks().all_done()));
}

bool is_chosen(const Check& check, const CheckOptions& options) {
  return !has(options.skip, check.name) && (options.only.empty() || has(options.only, check.name));
}

void run_checks(const std::vector<Check>& checks, const CheckOptions& options, const CheckContext& context,
                Report& report) {
  std::vector<const Check*> chosen;
  for (const Check& check : checks) {
    if (is_chosen(check, options)) chosen.push_back(&check);
  }
  std::vector<std::optional<EarlyRun>> early_runs = run_early(chosen, context, report);
  auto early = early_runs.begin();
  ReportSize before;
  for (const Check& check : checks) {
    report.checks[check.name] = Verdict::NotChecked;
    if (!is_chosen(check, options)) {
      const char* option = has(options.skip, check.name) ? "--skip" : "--only";
      report.layers.checks.push_back({check.name, fmt::format("left out by {}", option)});
      continue;
    }
    const Clock::time_point start = Clock::now();
    report.checks[check.name] = run_check(check, *early, context, before, report);
    report.timing[check.name + "_s"] = *early ? (*early)->seconds : seconds_since(start);
    report.layers.checks.push_back(account_of(check, report, static_cast<int>(before.doubts)));
    before = {std::ssize(report.findings), std::ssize(report.doubts)};
    ++early;
  }
}

Verdict overall(const std::map<std::string, Verdict>& checks) {
  for (const Verdict verdict : {Verdict::Fail, Verdict::Inconclusive, Verdict::Pass}) {
    if (std::ranges::any_of(checks, [&](const auto& entry) { return entry.second == verdict; })) return verdict;
  }
  return Verdict::Inconclusive;
}

}  // namespace

std::vector<Check> built_in_checks() {
  return {
      scheduled(reach_check(), Onset::First, prepare_open_solver),
      scheduled(geometry_check(), Onset::OnGround),
      scheduled(creatures_check(), Onset::OnGround, [](Workspace& workspace) { std::ignore = workspace.rooms(); }),
      scheduled(camera_check(), Onset::InTheQueue),
      scheduled(portals_check(), Onset::OnGround),
      scheduled(lighting_check(), Onset::InTheQueue),
      scheduled(budget_check(), Onset::InTheQueue),
      scheduled(balance_check(), Onset::AtOnce),
      streaming_check(),
  };
}

Report check(const Level& level, const Profile& profile, const CheckOptions& options,
             const std::vector<Check>& checks) {
  const Clock::time_point start = Clock::now();
  validate(level);
  validate(profile);
  refuse_unknown_names(profile, options, checks);

  Workspace workspace(level, profile, options.threads);
  Report report{.level = level.name, .frame = level.frame, .lore = level.lore};
  run_checks(checks, options, {level, profile, workspace}, report);
  keep_shared_layers(workspace, report);
  record_approaches(workspace, report);
  std::ranges::stable_sort(report.findings, std::greater(), &Finding::severity);
  identify_findings(workspace, report);
  report.verdict = overall(report.checks);
  // A verdict rests on how the file was read.
  report.notes.insert(report.notes.begin(), level.notes.begin(), level.notes.end());
  doubt_unread_walls(level, report);
  if (report.verdict == Verdict::Inconclusive && report.doubts.empty())
    report.doubts.push_back({.message = "nothing was checked"});
  report.timing["total_s"] = seconds_since(start);
  return report;
}

std::string_view name_of(Verdict verdict) {
  constexpr std::array<std::string_view, 4> names{"pass", "fail", "inconclusive", "not-checked"};
  return names.at(static_cast<std::size_t>(verdict));
}

std::string_view name_of(TightSpotKind kind) {
  constexpr std::array<std::string_view, 5> names{"no-passage", "no-room-to-fly", "turn-one-way", "no-room-to-turn",
                                                  "dense-columns"};
  return names.at(static_cast<std::size_t>(kind));
}

std::string_view name_of(Tactic tactic) {
  constexpr std::array<std::string_view, 3> names{"chase", "patrol", "retreat"};
  return names.at(static_cast<std::size_t>(tactic));
}

}  // namespace levelproof
