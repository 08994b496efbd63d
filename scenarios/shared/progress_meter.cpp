#include "scenarios/shared/progress_meter.h"

#include <fmt/core.h>

namespace levelproof {

void ProgressMeter::watch(std::function<void(const Progress&)> listener, int tasks) {
  listener_ = std::move(listener);
  tasks_ = tasks;
}

void ProgressMeter::tell(std::string_view task, double share, std::string_view stage) {
  if (!listener_) return;
  const std::scoped_lock lock(mutex_);
  Progress& own = by_task_[std::string(task)];
  own = {std::max(own.share, share), stage.empty() ? std::string(task) : fmt::format("{} ({})", task, stage)};
  Progress whole;
  for (const auto& [name, part] : by_task_) {
    whole.share += part.share;
    if (part.share < 1) whole.activity += (whole.activity.empty() ? "" : ", ") + part.activity;
  }
  whole.share /= tasks_;
  listener_(whole);
}

}  // namespace levelproof
