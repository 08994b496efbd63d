#include "app/batch/store.h"

#include <fmt/core.h>

#include <boost/interprocess/sync/file_lock.hpp>
#include <fstream>

#include "app/batch/plan_json.h"
#include "app/files.h"
#include "core/text.h"
#include "reports/batch/outcome.h"

namespace levelproof {
namespace {

namespace fs = std::filesystem;

constexpr const char* plan_file = "batch.json";
constexpr const char* lock_file = ".lock";
constexpr const char* results_folder = "results";
constexpr const char* scratch_folder = ".levelproof-scratch";
constexpr std::array level_folders{results_folder, "kept"};
// These are removed before a run starts, so that a killed run does not leave the verdict of an earlier one.
constexpr std::array conclusion_files{"summary.json", "summary.html", "summary.md", "junit.xml",
                                      "metrics.csv",  "diff.json",    "diff.md",    "diff.html"};

fs::path result_file(const fs::path& folder, int level) {
  return folder / results_folder / fmt::format("{}.json", level);
}

void refuse_foreign_folders(const fs::path& folder) {
  std::error_code ignored;
  for (const char* name : level_folders) {
    if (fs::exists(folder / name, ignored) && !fs::is_empty(folder / name, ignored)) {
      throw InputError(
          fmt::format("{}: it is not from a batch, and is in the way; choose another --out", (folder / name).string()));
    }
  }
}

void refuse_levels_within(const fs::path& folder, const std::vector<std::string>& files) {
  std::error_code ignored;
  const fs::path whole = fs::weakly_canonical(folder, ignored);
  for (const std::string& file : files) {
    if (std::ranges::mismatch(whole, fs::weakly_canonical(fs::absolute(file, ignored), ignored)).in1 == whole.end())
      throw InputError(fmt::format("{}: it would be removed with the batch that it is in; choose another --out", file));
  }
}

// Returns the stored batch's ID.
std::string require_same_batch(const fs::path& folder, const BatchPlan& plan) {
  const BatchPlan stored = load_plan(folder);
  std::string difference = difference_between(stored, plan);
  if (difference.empty() && stored.shard != plan.shard)
    difference = fmt::format("the shard is {}, not {}", plan.shard, stored.shard);
  if (difference.empty()) return stored.id;
  throw InputError(
      fmt::format("{}: the batch cannot be resumed with changed settings: {}", folder.string(), difference));
}

}  // namespace

// The system releases the lock when the process ends, however that happens.
struct BatchStore::FolderLock {
  explicit FolderLock(const fs::path& folder) {
    const std::string file = (folder / lock_file).string();
    std::ofstream(file, std::ios::app).close();
    try {
      lock = boost::interprocess::file_lock(file.c_str());
      if (!lock.try_lock()) throw InputError(fmt::format("{}: another run is writing this batch", folder.string()));
    } catch (const boost::interprocess::interprocess_exception&) {
      // Some network file systems have no locks. A folder that cannot be written is reported by the next write.
      return;
    }
  }
  boost::interprocess::file_lock lock;
};

bool holds_batch(const fs::path& folder) { return path_exists(folder / plan_file); }

BatchPlan load_plan(const fs::path& folder) {
  const fs::path file = folder / plan_file;
  return with_error_context(file.string(), [&] { return read_plan(decode_text(read_bytes(file))); });
}

std::optional<LevelOutcome> load_result(const fs::path& folder, const BatchPlan& plan, int level) {
  const fs::path file = result_file(folder, level);
  if (!path_exists(file)) return std::nullopt;
  std::optional<LevelOutcome> outcome =
      read_outcome(with_error_context(file.string(), [&] { return read_bytes(file); }));
  return outcome && outcome->name == plan.names.at(level) ? outcome : std::nullopt;
}

OutcomeSource outcomes_in(const fs::path& folder, const BatchPlan& plan) {
  const auto shared = std::make_shared<const BatchPlan>(plan);
  return {.title = title_of(plan),
          .names = {plan.names.begin() + plan.begin(), plan.names.begin() + plan.end()},
          .read = [folder, shared](int index) { return load_result(folder, *shared, shared->begin() + index); },
          .command = [shared](const std::string& name) { return command_to_repeat(*shared, name); }};
}

BatchStore::BatchStore(const fs::path& folder, BatchPlan plan, const BatchOptions& options)
    : folder_(folder), plan_(std::move(plan)), scratch_(fs::absolute(folder) / scratch_folder / plan_.id) {
  make_folder(folder);
  lock_ = std::make_unique<FolderLock>(folder);
  std::error_code ignored;
  // A batch without results, as after a misspelt generator, can be replaced without asking.
  const bool is_unstarted = fs::is_empty(folder / results_folder, ignored);
  if (!holds_batch(folder)) {
    refuse_foreign_folders(folder);
  } else if (options.resume && !is_unstarted) {
    plan_.id = require_same_batch(folder, plan_);
  } else if (options.overwrite || is_unstarted) {
    static_cast<void>(load_plan(folder));  // what is removed must be ours
    for (const char* name : level_folders) refuse_levels_within(fs::absolute(folder / name), options.levels);
    for (const char* name : level_folders) remove_entry(folder / name);
  } else {
    throw InputError(fmt::format("{}: it already holds a batch; add {}--overwrite to start again", folder.string(),
                                 options.inputs.empty() ? "--resume to go on with it, or " : ""));
  }
  if (holds_batch(folder)) {
    for (const char* name : conclusion_files) remove_entry(folder / name);
  }
  // A generator of a killed run may still be writing there, and so each run has a folder of its own.
  fs::remove_all(scratch_.parent_path(), ignored);
  write_file(folder / plan_file, plan_json(plan_));
  make_folder(folder / results_folder);
  make_folder(scratch_);
}

BatchStore::~BatchStore() {
  std::error_code ignored;
  fs::remove_all(scratch_.parent_path(), ignored);
}

void BatchStore::save(int level, const LevelOutcome& outcome) const {
  write_file(result_file(folder_, level), outcome_json(outcome));
}

}  // namespace levelproof
