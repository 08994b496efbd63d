// Shows a batch's progress on standard error, as a bar on a terminal and as plain lines in a log.
#pragma once

#include "reports/batch/outcome.h"

#include "core/clock.h"

namespace levelproof {

class BatchProgress {
 public:
  // `done` levels are from an earlier run, and say nothing of this one's pace.
  BatchProgress(int total, int done);
  ~BatchProgress();
  BatchProgress(const BatchProgress&) = delete;
  BatchProgress& operator=(const BatchProgress&) = delete;

  // `cause` is empty if it has none.
  void add(const std::string& name, LevelStatus status, const std::string& cause);
  // Prints a line of its own. After many, the rest are left to the summary.
  void tell(const std::string& line);
  // Draws again, if it is time to.
  void show();

 private:
  [[nodiscard]] std::string words() const;

  int total_;
  int done_before_;
  int done_;
  int not_passed_ = 0;
  int logged_lines_ = 0;
  bool is_terminal_;
  Clock::time_point start_ = Clock::now();
  Clock::time_point shown_ = start_;
};

// "45 s", "12 min", "2 h 05 min"
[[nodiscard]] std::string duration_in_words(double seconds);

}  // namespace levelproof
