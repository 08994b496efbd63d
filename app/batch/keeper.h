// Decides which failed levels of a batch keep their files and full report in the folder `kept`.
#pragma once

#include <set>

#include "app/batch/store.h"
#include "reports/batch/summary/writers.h"

namespace levelproof {

// What a level would be kept for: its causes that are new, or if it has none, those that the baseline knows.
struct KeepReason {
  bool is_new = false;
  std::vector<std::string> causes{};
};

// By cause: the triangles and the index of the smallest kept level.
using SmallestKept = std::map<std::string, std::pair<int, int>>;

// One level is worth keeping if there is room, if it is new and can take the place of a known one, or if it is the
// smallest that shows one of its causes. A known one never takes the place of a new one.
struct KeepRule {
  bool is_open = false;  // false if nothing is kept
  bool has_room = false;
  bool keeps_known = false;
  SmallestKept smallest_new{};
  SmallestKept smallest_known{};
  std::string partner{};               // the level's result in the baseline, as JSON, if it has one
  std::set<std::string> old_causes{};  // of the whole baseline, for a level without a partner

  [[nodiscard]] KeepReason reason_for(const LevelOutcome& outcome, const Policy& policy) const;
  [[nodiscard]] bool wants(int level, const LevelOutcome& outcome, const Policy& policy) const;
};

class FailureKeeper {
 public:
  // Takes `keep` and `baseline` from the options.
  FailureKeeper(const BatchStore& store, Policy policy, const BatchOptions& options);

  [[nodiscard]] KeepRule rule_for(int level) const;
  [[nodiscard]] bool wants(int level, const LevelOutcome& outcome) const;
  // Moves `folder` into place. Call it before the result is saved, so that no saved failure lacks its folder.
  void place(int level, const std::filesystem::path& folder) const;
  // Records the level if it has a folder, and removes the least useful one if there are too many.
  void note(int level, const LevelOutcome& outcome);
  [[nodiscard]] KeptLevels folders() const;

 private:
  struct KeptFailure {
    int triangles;
    KeepReason reason;
  };
  void read_baseline(const std::string& path);
  void update_rule();

  const BatchStore& store_;
  Policy policy_;
  int most_;
  OutcomeSource baseline_;
  std::map<int, int> partners_;  // by level, the index in the baseline
  std::map<int, KeptFailure> kept_;
  KeepRule rule_;
};

}  // namespace levelproof
