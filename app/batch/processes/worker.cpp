#include "app/batch/processes/worker.h"

#include <fmt/core.h>

#include "app/batch/plan_json.h"
#include "app/batch/processes/failures.h"
#include "app/files.h"
#include "app/inputs.h"
#include "core/text.h"
#include "formats/export.h"
#include "level/level_hash.h"
#include "reports/batch/outcome.h"
#include "reports/batch/sketch.h"
#include "reports/json/json_values.h"
#include "reports/report_files.h"
#include "scenarios/check.h"

namespace levelproof {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(KeepRule, is_open, has_room, keeps_known, smallest_new, smallest_known, partner,
                                   old_causes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(WorkerJob, settings, policy, today, name, level, threads, keep, kept_folder)

namespace {

namespace fs = std::filesystem;

int triangles_in(const Level& level) {
  std::size_t count = 0;
  for (const Mesh& mesh : level.meshes) count += mesh.shape.triangles.size();
  return static_cast<int>(count);
}

class LevelWorker {
 public:
  LevelWorker(fs::path folder, WorkerJob job)
      : folder_(std::move(folder)), job_(std::move(job)), policy_(parse_policy(job_file, job_.policy)) {
    const BatchSettings settings = read_settings(job_.settings);
    options_ = settings.options;
    profile_ = profile_in(settings);
    policy_.today = job_.today;
  }

  void run(const std::vector<std::string>& levels) {
    options_.level = levels.front();
    LevelOutcome outcome;
    try {
      load();
      outcome = {.name = job_.name, .triangles = triangles_in(level_)};
    } catch (const InputError& error) {
      return finish(refusal_of(error));
    }
    write_file(folder_ / outcome_file, outcome_json(outcome));
    Report report;
    try {
      report = check(level_, profile_, {options_.only, options_.skip, job_.threads});
    } catch (const InputError& error) {
      return finish(refusal_of(error));
    }
    record(report);
    outcome = outcome_from(report);
    if (levels.size() > 1) compare_with(levels.back(), outcome);
    finish(outcome);
    if (job_.keep.wants(job_.level, outcome, policy_)) write_report(report);
  }

 private:
  [[nodiscard]] bool is_from_command() const { return !options_.batch.command.empty(); }

  void load() {
    level_ = level_of(options_, profile_);
    // The scratch folder's name differs between runs.
    if (is_from_command()) level_.name = fs::path(options_.level).filename().string();
  }

  void record(Report& report) const {
    Options as_kept = options_;
    if (is_from_command()) as_kept.level = (fs::path(job_.kept_folder) / level_.name).string();
    record_inputs(as_kept, level_, profile_, report);
  }

  [[nodiscard]] LevelOutcome outcome_from(const Report& report) const {
    LevelOutcome outcome = outcome_of(report);
    outcome.name = job_.name;
    outcome.triangles = triangles_in(level_);
    outcome.sketch = sketch_of(level_);
    return outcome;
  }

  [[nodiscard]] LevelOutcome refusal_of(const InputError& error) const {
    const std::string reason =
        is_from_command() ? without_folder(error.what(), fs::path(options_.level).parent_path()) : error.what();
    return undelivered_outcome(job_.name, options_.batch.generator.empty() ? "unreadable-level" : "generator-failed",
                               reason);
  }

  void compare_with(const std::string& second, LevelOutcome& outcome) const {
    Options options = options_;
    options.level = second;
    std::string difference;
    try {
      const Level twin = level_of(options, profile_);
      if (hash_of(twin) == outcome.level_hash) return;
      difference = triangles_in(twin) == outcome.triangles
                       ? fmt::format("both have {}", counted(outcome.triangles, "triangle"))
                       : fmt::format("{} triangles, then {}", outcome.triangles, triangles_in(twin));
    } catch (const InputError&) {
      difference = "the second cannot be read";
    }
    outcome.status = LevelStatus::Failed;
    outcome.findings.push_back(process_finding(
        "not-deterministic", fmt::format("two runs with the same seed gave different levels: {}", difference)));
  }

  void finish(const LevelOutcome& outcome) const {
    write_file(folder_ / outcome_file, outcome_json(outcome));
    write_file(folder_ / done_file, "");
  }

  void write_report(const Report& report) const {
    const fs::path folder = folder_ / to_keep_folder;
    make_folder(folder);
    for (const auto& [name, bytes] : report_files(level_, report)) write_file(folder / name, bytes);
    if (request_in_level_name(options_))
      write_file(folder / "level.glb", export_glb(generated_scene(options_, profile_)));
  }

  fs::path folder_;
  WorkerJob job_;
  Policy policy_;
  Options options_;
  Profile profile_;
  Level level_;
};

}  // namespace

std::string job_json(const WorkerJob& job) {
  return nlohmann::json(job).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

void check_level_in(const fs::path& folder, const std::vector<std::string>& levels) {
  const fs::path file = folder / job_file;
  const std::string text = with_error_context(file.string(), [&] { return read_bytes(file); });
  LevelWorker(folder, nlohmann::json::parse(text).get<WorkerJob>()).run(levels);
}

}  // namespace levelproof
