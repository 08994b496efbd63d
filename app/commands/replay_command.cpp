// Implements `replay`, which looks for one finding of a report again, and can write it as an animation.
#include <fmt/format.h>

#include "app/commands/commands.h"
#include "app/files.h"
#include "app/inputs.h"
#include "app/options/option_values.h"
#include "core/text.h"
#include "reports/json/report_reader.h"
#include "reports/playback_glb.h"
#include "reports/text/replay_outcome.h"

namespace levelproof {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t max_listed = 30;

const Finding& finding_with(const std::string& fingerprint, const Report& report, const fs::path& file) {
  const std::string wanted = lower_case(fingerprint);
  const auto found = std::ranges::find(report.findings, wanted, &Finding::fingerprint);
  if (found != report.findings.end()) return *found;
  std::vector<std::string> known;
  for (const Finding& finding : report.findings) {
    if (known.size() < max_listed) known.push_back(fmt::format("{} ({})", finding.fingerprint, finding.code));
  }
  if (report.findings.size() > known.size())
    known.push_back(fmt::format("{} more", report.findings.size() - known.size()));
  throw InputError(
      fmt::format("{}: no finding has the fingerprint '{}'; {}", file.string(), fingerprint,
                  known.empty() ? "it has no findings" : fmt::format("it has {}", fmt::join(known, ", "))));
}

void prepare_to_write(const fs::path& file, const Level& level, const Report& old) {
  if (lower_case(file.extension().string()) != ".glb")
    throw InputError(fmt::format("{}: the name must end in .glb", file.string()));
  std::error_code ignored;
  if (fs::equivalent(file, level.name, ignored) || (old.inputs && fs::equivalent(file, old.inputs->file, ignored)))
    throw InputError(fmt::format("{}: this is the level itself, which would be lost", file.string()));
  if (file.has_parent_path()) make_folder(file.parent_path());
}

// If the fault is not found again, this shows its old position, and what the old controls do in this level.
std::string animation_of(const RestoredInputs& inputs, const Finding& old, const Replay& replay, int threads) {
  Finding shown = replay.now.value_or(old);
  if (replay.controls && (!replay.now || replay.controls->is_same)) shown.trail = replay.controls->trail;
  Workspace workspace(inputs.level, inputs.profile, threads);
  return playback_glb(inputs.level, playback_of(workspace, replay.report, shown));
}

ExitCode exit_code_of(const Replay& replay) {
  if (replay.now && replay.now->severity == Severity::Error) return ExitFail;
  const bool has_diverged = replay.has_level_changed == false && !replay.is_reproduced;
  return replay.status == ReplayStatus::Undecided || has_diverged ? ExitInconclusive : ExitPass;
}

}  // namespace

ExitCode run_replay(const Options& options) {
  const fs::path file = report_file_at(options.report);
  const Report old = load_report(file, frame_of(options));
  const Finding& finding = finding_with(options.fingerprint, old, file);
  const RestoredInputs inputs = restore_inputs(options, old, file);
  if (!options.out.empty()) prepare_to_write(options.out, inputs.level, old);
  const Replay replay = with_error_context(
      file.string(), [&] { return replay_finding(inputs.level, inputs.profile, old, finding, options.threads); });
  if (!options.out.empty()) write_file(options.out, animation_of(inputs, finding, replay, options.threads));
  const ReplayOutcome outcome{finding, replay, inputs.notes, options.out};
  fmt::print("{}", options.json ? to_json(outcome) : terminal_summary(outcome));
  return exit_code_of(replay);
}

}  // namespace levelproof
