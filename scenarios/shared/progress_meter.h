// Sums up how far each task of a run has come, and passes that on to whoever watches. Threads may share it.
#pragma once

#include <map>
#include <mutex>
#include <string>
#include <string_view>

#include "scenarios/check.h"

namespace levelproof {

class ProgressMeter {
 public:
  // All `tasks` count alike. Until this is called, nobody is told anything.
  void watch(std::function<void(const Progress&)> listener, int tasks);

  // `share` is of this one task, and 1 says that it has ended.
  void tell(std::string_view task, double share, std::string_view stage = {});

 private:
  std::mutex mutex_;
  std::function<void(const Progress&)> listener_;
  int tasks_ = 0;
  std::map<std::string, Progress, std::less<>> by_task_;
};

}  // namespace levelproof
