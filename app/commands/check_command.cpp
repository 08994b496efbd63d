// Implements `check`, which checks one level, prints the verdict and writes the report files.
#include <fmt/core.h>

#include "app/batch/baseline.h"
#include "app/batch/sources.h"
#include "app/chunk_command.h"
#include "app/commands/commands.h"
#include "app/files.h"
#include "app/inputs.h"
#include "app/long_run.h"
#include "core/text.h"
#include "reports/json/links_json.h"
#include "reports/json/routes_json.h"
#include "reports/report_files.h"
#include "reports/report_json.h"
#include "reports/text/terminal.h"
#include "scenarios/shared/results.h"

namespace levelproof {

namespace {

namespace fs = std::filesystem;

struct AcceptedFindings {
  OutcomeSource baseline;
  Policy policy;
};

// A baseline excuses known findings, but a level with doubts stays inconclusive.
Verdict verdict_against(const AcceptedFindings& accepted, const Report& report, const Options& options) {
  const OutcomeSource now{.title = report.level,
                          .names = {report.level},
                          .read = [&](int) { return std::optional(outcome_of(report)); },
                          .is_report = true};
  const Verdict verdict = compare_with_baseline(accepted.baseline, now, accepted.policy, options);
  if (verdict != Verdict::Pass || report.doubts.empty()) return verdict;
  if (!options.json)
    fmt::print("inconclusive: nothing is new, but the level has {}\n",
               counted(std::ssize(report.doubts), "undecided question"));
  return Verdict::Inconclusive;
}

void publish(const Options& options, const Level& level, const Report& report) {
  fmt::print("{}", options.json ? to_json(report) : terminal_summary(report));
  if (options.out.empty()) return;
  const fs::path folder(options.out);
  make_folder(folder);
  for (const auto& [name, bytes] : report_files(level, report, options.threads)) write_file(folder / name, bytes);
  write_file(folder / "routes.json", routes_json(report));
  write_file(folder / "links.json", links_json(report));
  const auto path_of = [&](const char* name) { return printable((folder / name).string()); };
  if (!options.json) {
    fmt::print("report:  {}\npicture: {}\npage:    {}\n", path_of("report.json"), path_of("map.png"),
               path_of("report.html"));
  }
}

// The report of a run that ends before it has its level. `doubts` say why.
void publish_unread(const Options& options, const LongRun& run, std::vector<Doubt> doubts) {
  const Level level{.name = options.level.empty() ? std::string(streamed_level_name) : options.level};
  Report report{.level = level.name, .doubts = std::move(doubts)};
  run.explain_stop(report.doubts);
  for (const Check& check : built_in_checks()) report.checks[check.name] = Verdict::NotChecked;
  publish(options, level, report);
}

std::optional<Level> level_unless_stopped(Options options, const Profile& profile, LongRun& run) {
  const auto doubts_of = [&](const std::function<void()>& work) {
    CheckResult unfinished;
    run_until_cut_short("reading the level", unfinished, work);
    return unfinished.doubts;
  };
  options.stop = run.stop_token();
  std::optional<Level> level;
  std::vector<Doubt> doubts = doubts_of([&] {
    run.run_or_give_up([&] { level = level_of(options, profile); },
                       [&] { publish_unread(options, run, doubts_of([] { throw Stopped(); })); });
  });
  if (level) return level;
  run.hide();
  publish_unread(options, run, std::move(doubts));
  return std::nullopt;
}

}  // namespace

ExitCode run_check(const Options& options) {
  if (options.level.empty() && options.chunk_command.empty()) throw InputError("LEVEL is required (see --help)");
  const Profile profile = profile_of(options);
  // The baseline is read first, so that a wrong path costs no time.
  std::optional<AcceptedFindings> accepted;
  if (!options.batch.baseline.empty()) accepted = {outcomes_at(options.batch.baseline), policy_of(options)};
  LongRun run(options);
  const std::optional<Level> level = level_unless_stopped(options, profile, run);
  if (!level) return ExitInconclusive;
  if (!options.out.empty()) make_folder(options.out);
  // The other checks would see only the chunks round the start, and take their edge for the world's.
  const bool only_streams = !options.chunk_command.empty() && options.only.empty();
  Report report = check(*level, profile,
                        {only_streams ? std::vector<std::string>{"streaming"} : options.only, options.skip,
                         options.threads, run.stop_token(), [&](const Progress& progress) { run.show(progress); },
                         !options.out.empty(), !options.out.empty()});
  for (CheckAccount& account : report.layers.checks) {
    if (only_streams && account.name != "streaming")
      account.why_not_checked = "with --chunk-cmd, they run only if --only names them";
  }
  run.explain_stop(report.doubts);
  record_inputs(options, *level, profile, report);
  run.hide();
  publish(options, *level, report);
  const Verdict verdict = accepted ? verdict_against(*accepted, report, options) : report.verdict;
  if (verdict == Verdict::Pass) return ExitPass;
  return verdict == Verdict::Fail ? ExitFail : ExitInconclusive;
}

}  // namespace levelproof
