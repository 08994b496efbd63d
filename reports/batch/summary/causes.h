// Groups the findings of many levels by their cause.
#pragma once

#include "reports/batch/summary/summary.h"

namespace levelproof {

// The level's errors that are not waived. For a crashed level, its doubts count too.
[[nodiscard]] std::vector<const LevelFinding*> causes_in(const LevelOutcome& outcome, const Policy& policy);

class CauseTally {
 public:
  // The findings of one level must be added together.
  void add(const LevelOutcome& outcome, const LevelFinding& finding, const Waiver* waiver = nullptr);
  // The most common first.
  [[nodiscard]] std::vector<CauseGroup> groups(const OutcomeSource& source) const;

 private:
  struct Entry {
    CauseGroup group;
    std::string last_level;
    std::map<std::string, AssetCount> assets;
  };
  std::map<std::pair<std::string, std::string>, Entry> entries_;  // by key and the waiver's reason
};

}  // namespace levelproof
