// Watches over a command that may take long: it shows progress on standard error, and asks the work to stop on Ctrl-C,
// on SIGTERM, when --timeout is up, or before the system kills it for its memory. A second Ctrl-C kills the program.
#pragma once

#include <functional>
#include <memory>
#include <stop_token>
#include <string_view>
#include <vector>

#include "app/options/options.h"
#include "scenarios/check.h"

namespace levelproof {

class LongRun {
 public:
  explicit LongRun(const Options& options);
  ~LongRun();

  [[nodiscard]] std::stop_token stop_token() const;
  // Any thread may call it.
  void show(const Progress& progress);
  // For work that cannot be stopped and writes nothing. If it lasts beyond a stop by more than a moment, another thread
  // calls `last_words` and ends the program as inconclusive.
  void run_or_give_up(const std::function<void()>& work, std::function<void()> last_words);
  // Takes the bar off the terminal for good, so that results can be printed.
  void hide();

  // Adds the reason, such as "by --timeout, after 5 s", to the doubts that a stop has left.
  void explain_stop(std::vector<Doubt>& doubts) const;
  // Gives the reason on standard error, with what is missing because of it.
  void complain_of_stop(std::string_view missing) const;

 private:
  struct Watcher;
  std::unique_ptr<Watcher> watcher_;
};

}  // namespace levelproof
