#include "app/batch/store.h"

#include <fmt/core.h>

#include <boost/interprocess/sync/file_lock.hpp>
#include <fstream>

#include "app/batch/plan_json.h"
#include "app/batch/seeds.h"
#include "app/files.h"
#include "core/text.h"
#include "reports/batch/outcome.h"

namespace levelproof {
namespace {

namespace fs = std::filesystem;

constexpr const char* plan_file = "batch.json";
constexpr const char* lock_file = ".lock";
constexpr const char* results_folder = batch_subfolders[0];
constexpr const char* kept_folder = batch_subfolders[1];
constexpr const char* scratch_folder = batch_subfolders[2];
constexpr std::array level_folders{results_folder, kept_folder};
constexpr std::size_t longest_folder_stem = 40;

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

// They are removed by name, since the user may have put other files beside them.
void remove_levels(const fs::path& folder, const BatchPlan& plan) {
  for (int level = plan.begin(); level < plan.end(); ++level) {
    remove_entry(result_file(folder, level));
    remove_entry(folder / kept_folder_of(plan, level));
  }
  std::error_code ignored;
  for (const char* name : level_folders) {
    if (fs::is_directory(fs::symlink_status(folder / name, ignored))) fs::remove(folder / name, ignored);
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
struct FolderLock {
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

// A seed may hold any text and some file systems ignore case, so names other than numbers get the level's index too.
std::string kept_folder_of(const BatchPlan& plan, int level) {
  const std::string& name = plan.names.at(level);
  if (whole_number(name) && !name.starts_with('-') && name.size() <= longest_folder_stem) return "kept/" + name;
  std::string stem = (plan.digests.empty() ? name : fs::path(name).stem().string()).substr(0, longest_folder_stem);
  std::ranges::replace_if(stem, std::not_fn(is_alphanumeric), '_');
  return fmt::format("kept/{}-{}", stem, level + 1);
}

void refuse_batch_in_use(const fs::path& folder) {
  if (path_exists(folder / lock_file)) static_cast<void>(FolderLock(folder));
}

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
          .command = [shared](const std::string& name) { return command_to_repeat(*shared, name); },
          .has_files = !plan.digests.empty()};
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
    remove_levels(folder, load_plan(folder));
  } else {
    throw InputError(fmt::format("{}: it already holds a batch; add {}--overwrite to start again", folder.string(),
                                 options.inputs.empty() ? "--resume to go on with it, or " : ""));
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
