// Decides which failed levels of a batch keep their files and full report in the folder `kept`.
#pragma once

#include "app/batch/store.h"
#include "reports/batch/summary/writers.h"

namespace levelproof {

// A level is worth keeping if there is room, or if it is the smallest that shows one of its causes.
struct KeepRule {
  bool is_open = false;  // false if nothing is kept
  bool has_room = false;
  std::map<std::string, std::pair<int, int>> smallest{};  // by cause: the triangles and the index of the kept level

  [[nodiscard]] bool wants(int level, const LevelOutcome& outcome, const Policy& policy) const;
};

// Relative to the batch's folder.
[[nodiscard]] std::string kept_folder_of(const BatchPlan& plan, int level);

class FailureKeeper {
 public:
  FailureKeeper(const BatchStore& store, Policy policy, int most);

  [[nodiscard]] const KeepRule& rule() const { return rule_; }
  [[nodiscard]] bool wants(int level, const LevelOutcome& outcome) const {
    return rule_.wants(level, outcome, policy_);
  }
  // Moves `folder` into place. Call it before the result is saved, so that no saved failure lacks its folder.
  void place(int level, const std::filesystem::path& folder) const;
  // Records the level if it has a folder, and removes the least useful one if there are too many.
  void note(int level, const LevelOutcome& outcome);
  [[nodiscard]] KeptLevels folders() const;

 private:
  struct KeptFailure {
    int triangles;
    std::vector<std::string> causes;
  };
  void update_rule();

  const BatchStore& store_;
  Policy policy_;
  int most_;
  std::map<int, KeptFailure> kept_;
  KeepRule rule_;
};

}  // namespace levelproof
