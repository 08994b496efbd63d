#include "app/batch/conclusion.h"

#include <fmt/core.h>

#include "app/batch/baseline.h"
#include "app/batch/history.h"
#include "app/batch/sources.h"
#include "app/files.h"
#include "core/text.h"

namespace levelproof {
namespace {

namespace fs = std::filesystem;

// One history may hold the nights of several generators.
std::string series_of(const BatchPlan& plan) {
  const BatchOptions& batch = plan.settings.options.batch;
  if (!batch.generator.empty()) return batch.generator;
  return batch.command.empty() ? "files" : batch.command;
}

// summary.json comes last: where it exists, the others do.
void write_summary(const fs::path& folder, const BatchSummary& summary, const OutcomeSource& source,
                   const KeptLevels& kept, const Policy& policy, const std::vector<Night>& nights) {
  write_file(folder / "summary.html", batch_html(summary, kept, nights));
  write_file(folder / "summary.md", batch_markdown(summary, kept));
  stream_file(folder / "junit.xml", [&](std::ostream& stream) { write_batch_junit(stream, summary, source, policy); });
  stream_file(folder / "metrics.csv", [&](std::ostream& stream) { write_batch_csv(stream, summary.table); });
  write_file(folder / "summary.json", batch_json(summary));
}

// Replaces the failure-rate gate with the comparison, so that the verdict, the JUnit file and the exit code agree.
void judge_by_baseline(Verdict comparison, BatchSummary& summary) {
  const char* words = comparison == Verdict::Pass   ? "nothing is worse than in the baseline"
                      : comparison == Verdict::Fail ? "something is new or worse; diff.html says what"
                                                    : "not all could be compared; diff.html says why";
  summary.gates.front() = {"baseline", comparison, words};
  summary.verdict = verdict_of(summary);
}

}  // namespace

void require_conclusion_inputs(const Options& options) {
  const BatchOptions& batch = options.batch;
  static_cast<void>(date_of(options));
  if (!batch.baseline.empty()) {
    if (outcomes_at(batch.baseline).is_report)
      throw InputError(fmt::format("{}: the baseline of a batch must be a batch, not a report", batch.baseline));
    const fs::path baseline(batch.baseline);
    std::error_code ignored;
    if (fs::equivalent(fs::is_directory(baseline, ignored) ? baseline : fs::absolute(baseline).parent_path(),
                       options.out, ignored))
      throw InputError(fmt::format("{}: the baseline cannot also be --out", batch.baseline));
  }
  if (!batch.history.empty()) require_history(batch.history);
}

ExitCode conclude(const BatchStore& store, BatchSummary summary, const KeptLevels& kept, const Policy& policy,
                  const Options& options) {
  const BatchOptions& batch = options.batch;
  const OutcomeSource source = outcomes_in(store.folder(), store.plan());
  std::vector<Night> nights;
  // A batch that lacks some levels would make their causes look fixed.
  if (!batch.history.empty() && summary.missing > 0) {
    summary.notes.emplace_back("the batch is incomplete, so it is not added to the history");
  } else if (!batch.history.empty()) {
    nights = record_night(batch.history, series_of(store.plan()), store.plan().id, policy.today, summary);
  }
  if (!batch.baseline.empty())
    judge_by_baseline(compare_with_baseline(outcomes_at(batch.baseline), source, policy, options), summary);
  write_summary(store.folder(), summary, source, kept, policy, nights);
  if (options.json) {
    fmt::print("{}", batch_json(summary));
  } else {
    KeptLevels from_here = kept;
    for (auto& entry : from_here) entry.second = (store.folder() / entry.second).string();
    fmt::print("{}page: {}\n", batch_terminal(summary, from_here),
               printable((store.folder() / "summary.html").string()));
  }
  if (summary.verdict == Verdict::Pass) return ExitPass;
  return summary.verdict == Verdict::Fail ? ExitFail : ExitInconclusive;
}

}  // namespace levelproof
