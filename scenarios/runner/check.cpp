// Runs the chosen checks, applies the severities of the profile to what they find, and gives the verdict.
#include "scenarios/check.h"

#include <fmt/format.h>

#include "core/clock.h"
#include "core/lists.h"
#include "core/text.h"
#include "level/positions.h"
#include "level/profile/profile_keys.h"
#include "scenarios/runner/consequences.h"
#include "scenarios/runner/guesses.h"
#include "scenarios/runner/identity.h"
#include "scenarios/runner/merge.h"
#include "scenarios/runner/playback.h"
#include "scenarios/runner/proven_routes.h"
#include "scenarios/runner/schedule.h"
#include "scenarios/shared/built_in_checks.h"
#include "scenarios/shared/results.h"
#include "scenarios/shared/workspace.h"

namespace levelproof {
namespace {

void refuse_unknown_names(const Profile& profile, const CheckOptions& options, const std::vector<Check>& checks) {
  std::vector<std::string> names;
  std::vector<std::string> codes;
  for (const Check& check : checks) {
    if (has(names, check.name)) throw InputError(fmt::format("two checks are called '{}'", check.name));
    if (!std::visit([](const auto& run) { return static_cast<bool>(run); },
                    static_cast<const CheckFunction::variant&>(check.run)))
      throw InputError(fmt::format("the check '{}' has no `run`", check.name));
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

// Applies the profile's severities to the findings that one check has added to the report.
void adopt_findings(const Check& check, const CheckContext& context, std::size_t first, Report& report) {
  const auto& overrides = context.profile.severity;
  for (std::size_t index = 0; index < report.findings.size(); ++index) {
    Finding& finding = report.findings[index];
    // A check that works on the report may have removed some of those before its own.
    if (index < first && !finding.check.empty()) continue;
    if (const auto set = overrides.find(finding.code); set != overrides.end()) finding.severity = set->second;
    finding.check = check.name;
    name_cell(context.level.frame, finding);
    finding.fingerprint = fingerprint_of(finding);
    const auto code = std::ranges::find(check.codes, finding.code, &FindingCode::code);
    if (code != check.codes.end() && finding.severity != Severity::Off)
      report.layers.checks.back().advice.try_emplace(code->code, Advice{code->meaning, code->remedy});
  }
  std::erase_if(report.findings, [](const Finding& finding) { return finding.severity == Severity::Off; });
}

// Each of the `earlier` doubts that is still there stays with its check. The rest belong to the check that has just
// run.
void adopt_doubts(const Profile& profile, const std::vector<Doubt>& earlier, Report& report) {
  std::vector<Doubt> left = std::exchange(report.doubts, {});
  const auto give = [&](const Doubt& doubt, CheckAccount& account) {
    account.doubts.push_back(static_cast<int>(report.doubts.size()));
    report.doubts.push_back(doubt);
  };
  for (CheckAccount& account : report.layers.checks) {
    for (const int index : std::exchange(account.doubts, {})) {
      const auto same = std::ranges::find(left, earlier[index]);
      if (same == left.end()) continue;
      give(*same, account);
      left.erase(same);
    }
  }
  for (const Doubt& doubt : left) {
    // A doubt about what could not fail the level anyway does not hold up its verdict.
    if (profile.severity.contains(doubt.code) && profile.severity.at(doubt.code) != Severity::Error) {
      report.layers.checks.back().dismissed_doubts.push_back(doubt);
    } else {
      give(doubt, report.layers.checks.back());
    }
  }
}

Verdict verdict_of(CheckAccount& account, const Report& report) {
  const bool has_error = std::ranges::any_of(report.findings, [&](const Finding& finding) {
    return finding.check == account.name && finding.severity == Severity::Error;
  });
  if (!has_error && account.doubts.empty())
    return account.why_not_checked.empty() ? Verdict::Pass : Verdict::NotChecked;
  account.why_not_checked.clear();
  return has_error ? Verdict::Fail : Verdict::Inconclusive;
}

// For a check that works on the report itself.
CheckRun run_alone(const Check& check, const CheckContext& context, Report& report) {
  CheckRun run;
  const Clock::time_point start = Clock::now();
  run_watched(check.name, context.workspace, run.result, [&] {
    if (!check.run(context, report)) run.result.why_not_checked = "the level gave it nothing to work on";
  });
  run.seconds = seconds_since(start);
  return run;
}

// Empty if the check is to run.
std::string_view why_left_out(const Check& check, const CheckOptions& options, const Level& level) {
  if (has(options.skip, check.name)) return "left out by --skip";
  if (!options.only.empty() && !has(options.only, check.name)) return "left out by --only";
  return level.frame.is_side_view && !check.suits_side_views ? "it does not apply to a side view" : "";
}

void run_checks(const std::vector<Check>& checks, const CheckOptions& options, const CheckContext& context,
                Report& report) {
  const auto is_chosen = [&](const Check& check) { return why_left_out(check, options, context.level).empty(); };
  context.workspace.progress().watch(options.on_progress, static_cast<int>(std::ranges::count_if(checks, is_chosen)));
  const auto returns_result = [](const Check& check) { return std::holds_alternative<ExamineFunction>(check.run); };
  std::deque<CheckRun> runs;  // of the chosen checks from this one on
  for (auto check = checks.begin(); check != checks.end(); ++check) {
    report.checks[check->name] = Verdict::NotChecked;
    report.layers.checks.push_back({check->name});
    if (!is_chosen(*check)) {
      report.layers.checks.back().why_not_checked = why_left_out(*check, options, context.level);
      continue;
    }
    const std::size_t first_finding = report.findings.size();
    const std::vector<Doubt> earlier_doubts = report.doubts;
    if (!returns_result(*check)) {
      runs.push_back(run_alone(*check, context, report));
    } else if (runs.empty()) {
      std::vector<const Check*> group;
      for (auto next = check; next != checks.end() && (returns_result(*next) || !is_chosen(*next)); ++next) {
        if (is_chosen(*next)) group.push_back(&*next);
      }
      std::ranges::move(run_side_by_side(group, context.workspace), std::back_inserter(runs));
    }
    if (runs.front().error) std::rethrow_exception(runs.front().error);
    add_result(context.level, std::move(runs.front().result), report);
    adopt_findings(*check, context, first_finding, report);
    adopt_doubts(context.profile, earlier_doubts, report);
    for (CheckAccount& account : report.layers.checks) report.checks[account.name] = verdict_of(account, report);
    report.timing[check->name + "_s"] = runs.front().seconds;
    runs.pop_front();
  }
}

// An error that rests on one reading of the file may not be the level's.
void lower_error(Finding& finding) {
  finding.severity = Severity::Warning;
  finding.message += "; but that rests on a guess";
}

// An empty `check` stands for every check.
void lower_errors(std::string_view check, Report& report) {
  for (Finding& finding : report.findings) {
    if (finding.severity != Severity::Error || (!check.empty() && finding.check != check)) continue;
    lower_error(finding);
    report.checks[finding.check] = Verdict::Inconclusive;
  }
}

bool has_doubt(const Report& report, DoubtKind kind) {
  return std::ranges::find(report.doubts, kind, &Doubt::kind) != report.doubts.end();
}

// A verdict rests on how the file was read.
void doubt_the_reading(const CheckContext& context, const std::vector<Check>& checks, Report& report) {
  const Level& level = context.level;
  const auto trial = [&](const Level& other, const Profile& profile) {
    Workspace workspace(other, profile, context.workspace);
    Report result;
    run_checks(checks, {.only = {"reach"}}, {other, profile, workspace}, result);
    if (has_doubt(result, DoubtKind::OutOfMemory)) throw std::bad_alloc();
    if (has_doubt(result, DoubtKind::Stopped)) throw Stopped();
    return result;
  };
  const auto add_doubt = [&](Doubt& doubt) {
    std::ranges::find(report.layers.checks, "reach", &CheckAccount::name)
        ->doubts.push_back(static_cast<int>(report.doubts.size()));
    report.doubts.push_back(std::move(doubt));
  };
  const auto add_deciding_doubt = [&](Doubt& doubt) {
    add_doubt(doubt);
    lower_errors("reach", report);
    report.checks["reach"] = Verdict::Inconclusive;
  };
  CheckResult unfinished;
  run_until_cut_short("trying the other readings of the file", unfinished, [&] {
    EasedErrors eased = eased_errors(level, context.profile, report, trial);
    for (const int finding : eased.findings) lower_error(report.findings[finding]);
    std::ranges::for_each(eased.doubts, add_doubt);
    if (!eased.findings.empty() && std::ranges::none_of(report.findings, is_reach_error))
      report.checks["reach"] = Verdict::Inconclusive;
    for (Doubt& doubt : deciding_guesses(level, context.profile, report, trial)) add_deciding_doubt(doubt);
  });
  std::ranges::for_each(unfinished.doubts, add_deciding_doubt);
  if (std::ranges::find(level.doubts, DoubtKind::Ambiguous, &Doubt::kind) != level.doubts.end())
    lower_errors("", report);
  report.notes.insert(report.notes.begin(), level.notes.begin(), level.notes.end());
  // These come first, since they may be the cause of the rest.
  report.doubts.insert(report.doubts.begin(), level.doubts.begin(), level.doubts.end());
  for (CheckAccount& account : report.layers.checks) {
    for (int& index : account.doubts) index += static_cast<int>(level.doubts.size());
  }
}

// The approaches only illustrate findings, so a stop leaves them out and changes no verdict.
void record_approaches_until_stopped(Workspace& workspace, Report& report) {
  CheckResult unfinished;
  run_until_cut_short("recording the ways to the obstacles", unfinished, [&] {
    workspace.stop_flag().poll();
    record_approaches(workspace, report);
  });
}

// Naming a check asks for its built-in cast, which a level does not otherwise hear of.
Profile with_cast_of(const std::vector<std::string>& named_checks, Profile profile) {
  if (has(named_checks, "creatures")) profile.places_creatures = true;
  if (has(named_checks, "camera")) profile.camera.is_rig_chosen = true;
  return profile;
}

Verdict overall(const std::map<std::string, Verdict>& checks) {
  for (const Verdict verdict : {Verdict::Fail, Verdict::Inconclusive, Verdict::Pass}) {
    if (std::ranges::any_of(checks, [&](const auto& entry) { return entry.second == verdict; })) return verdict;
  }
  return Verdict::Inconclusive;
}

}  // namespace

std::vector<Check> built_in_checks() {
  std::vector checks{reach_check(),    geometry_check(), creatures_check(), camera_check(),   portals_check(),
                     lighting_check(), budget_check(),   balance_check(),   streaming_check()};
  // All the others are about what is seen or fought over in three dimensions.
  for (Check& check : checks) check.suits_side_views = check.name == "reach";
  return checks;
}

Report check(const Level& level, const Profile& profile, const CheckOptions& options,
             const std::vector<Check>& checks) {
  const Clock::time_point start = Clock::now();
  validate(level);
  validate(profile);
  refuse_unknown_names(profile, options, checks);

  Workspace workspace(level, as_simulated(with_cast_of(options.only, profile)), options.threads, {},
                      options.controller);
  if (options.keeps_links) workspace.ask_for_links();
  Report report{.level = level.name, .frame = level.frame, .lore = level.lore};
  {
    const std::stop_callback on_stop(options.stop, [&] { workspace.stop_flag().raise(); });
    run_checks(checks, options, {level, workspace.profile(), workspace}, report);
    if (std::ranges::any_of(report.doubts, is_from_stop)) workspace.drop_solvers();
    doubt_the_reading({level, workspace.profile(), workspace}, checks, report);
    join_consequences(level, report.findings);
    add_shared_layers(workspace, report);
    record_approaches_until_stopped(workspace, report);
  }
  workspace.stop_flag().lower();
  std::ranges::stable_sort(report.findings, std::greater(), &Finding::severity);
  identify_findings(workspace, report);
  tell_consequences(report.findings);
  if (options.keeps_routes) report.routes = proven_routes(workspace, report);
  report.verdict = overall(report.checks);
  if (report.verdict == Verdict::Pass && !level.doubts.empty()) report.verdict = Verdict::Inconclusive;
  if (report.verdict == Verdict::Inconclusive && report.doubts.empty()) {
    report.doubts.push_back({.message = level.frame.is_side_view ? "nothing was checked: a side view has only `reach`"
                                                                 : "nothing was checked",
                             .kind = DoubtKind::NothingChecked});
  }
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
