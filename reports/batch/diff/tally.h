// Reads the levels of both sides of a comparison one at a time, and counts what differs.
#pragma once

#include "reports/batch/diff/metrics.h"

namespace levelproof {

// A number of levels, and the name of the first.
struct LevelCount {
  int count = 0;
  std::string first{};

  void add(const std::string& level) {
    if (count++ == 0) first = level;
  }
};

using CauseId = std::pair<Severity, std::string>;

// For one side of a comparison, the number of levels that have each cause, doubt and decided check.
struct SideTally {
  int levels = 0;
  std::map<CauseId, int> causes{};  // not those that are waived
  std::map<std::string, int> doubts{};
  std::map<std::string, int> decided{};  // by check
};

struct DiffTally {
  Comparison comparison{};  // its counts and findings
  std::map<CauseId, CauseChange> causes{};
  SideTally old{};       // every level
  SideTally unpaired{};  // the new levels without a partner
  std::map<CauseId, CauseExample> unpaired_examples{};
  MetricSamples metrics{};
  LevelCount missing_old{};
  LevelCount missing_new{};
  // These count pairs of levels.
  LevelCount comparable{};  // some check decided in both
  LevelCount unlike{};      // the errors of reach differ, so other ground is measured
  LevelCount unchecked{};   // an error was not ruled out
  LevelCount outdated{};    // the same, where the old side's causes are not comparable
  LevelCount still_undecided{};
  std::map<std::string, LevelCount> lost_checks{};
  std::map<std::string, LevelCount> new_doubts{};
};

[[nodiscard]] DiffTally diff_tally_of(const OutcomeSource& before, const OutcomeSource& after, const Policy& policy,
                                      OldRole role);

}  // namespace levelproof
