// Follows each cause through the nights of a history. A night that skipped a cause's check says nothing about it.
#pragma once

#include <set>

#include "reports/batch/summary/summary.h"

namespace levelproof {

struct RecordedNight {
  Night night{};
  std::set<std::string> findings{};  // the causes of errors and warnings, waived or not
  std::set<std::string> doubts{};
  std::set<std::string> decided{};    // the checks that passed or failed in some level
  std::set<std::string> undecided{};  // those that were inconclusive in some level
};

class Timeline {
 public:
  // The oldest comes first.
  explicit Timeline(std::vector<RecordedNight> nights);

  // The first date of the unbroken run of nights that have the cause, up to the last night. A waiver does not break the
  // run, and a doubt does not count as the finding that it might be.
  [[nodiscard]] std::string first_date_of(const std::string& cause, bool is_doubt) const;
  // With the errors that each could not have found.
  [[nodiscard]] std::vector<Night> nights() const;

 private:
  // The checks that may have raised the cause on the night `seen`, and did not look for it on the night `other`.
  [[nodiscard]] std::vector<std::string> checks_skipped(const std::string& cause, bool is_doubt,
                                                        const RecordedNight& seen, const RecordedNight& other) const;

  std::vector<RecordedNight> nights_;
  std::map<std::string, std::set<std::string>> checks_by_code_;
};

}  // namespace levelproof
