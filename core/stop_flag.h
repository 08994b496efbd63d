// Lets one thread stop the work of others. Long loops poll a flag, and unwind by an exception once it is raised.
#pragma once

#include <atomic>
#include <exception>
#include <memory>

namespace levelproof {

// Whatever was being changed when this was thrown may be half changed, and must not be used again.
class Stopped : public std::exception {
 public:
  [[nodiscard]] const char* what() const noexcept override { return "the run was stopped"; }
};

// Copies share one flag.
class StopFlag {
 public:
  void raise() const { *is_raised_ = true; }
  void lower() const { *is_raised_ = false; }
  void poll() const {
    if (is_raised_->load(std::memory_order_relaxed)) throw Stopped();
  }

 private:
  std::shared_ptr<std::atomic<bool>> is_raised_ = std::make_shared<std::atomic<bool>>(false);
};

}  // namespace levelproof
