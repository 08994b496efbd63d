// Manages a batch's folder, which holds batch.json and one file in `results` for each finished level.
#pragma once

#include <memory>

#include "app/batch/plan.h"
#include "reports/batch/outcome.h"

namespace levelproof {

inline constexpr std::array batch_subfolders{"results", "kept", ".levelproof-scratch"};

// Relative to the batch's folder.
[[nodiscard]] std::string kept_folder_of(const BatchPlan& plan, int level);

// All throw InputError.
void refuse_batch_in_use(const std::filesystem::path& folder);
[[nodiscard]] bool holds_batch(const std::filesystem::path& folder);
[[nodiscard]] BatchPlan load_plan(const std::filesystem::path& folder);
// `level` is an index into the plan's names. A result that is damaged counts as not there.
[[nodiscard]] std::optional<LevelOutcome> load_result(const std::filesystem::path& folder, const BatchPlan& plan,
                                                      int level);
// The levels of the plan's shard.
[[nodiscard]] OutcomeSource outcomes_in(const std::filesystem::path& folder, const BatchPlan& plan);

struct FolderLock;

// Gives write access to a batch's folder. A lock keeps other processes out.
class BatchStore {
 public:
  // Starts the batch, or with `--resume` goes on with the one that is there. Only `--overwrite` removes results.
  BatchStore(const std::filesystem::path& folder, BatchPlan plan, const BatchOptions& options);
  ~BatchStore();
  BatchStore(const BatchStore&) = delete;
  BatchStore& operator=(const BatchStore&) = delete;

  [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }
  [[nodiscard]] const BatchPlan& plan() const { return plan_; }
  // An absolute path, for files that need not outlast this process.
  [[nodiscard]] const std::filesystem::path& scratch() const { return scratch_; }

  void save(int level, const LevelOutcome& outcome) const;

 private:
  std::filesystem::path folder_;
  BatchPlan plan_;
  std::filesystem::path scratch_;
  std::unique_ptr<FolderLock> lock_;
};

}  // namespace levelproof
