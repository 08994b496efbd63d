// A value that the first thread to ask for it makes. After that, all threads may read it and none can change it.
#pragma once

#include <atomic>
#include <memory>
#include <mutex>

namespace levelproof {

template <typename Value>
class Once {
 public:
  // If `make` throws, the next caller tries again.
  template <typename Make>
  const Value& get(const Make& make) {
    if (const Value* value = made_) return *value;
    const std::scoped_lock lock(mutex_);
    if (!value_) value_.reset(new Value(make()));  // NOLINT(modernize-make-shared): a Value need not be movable.
    made_ = value_.get();
    return *value_;
  }

  // Null until it is made.
  [[nodiscard]] const Value* if_made() const { return made_; }

 private:
  std::mutex mutex_;
  std::shared_ptr<const Value> value_;  // unlike a unique_ptr, it needs no complete type where it is destroyed
  std::atomic<const Value*> made_ = nullptr;
};

}  // namespace levelproof
