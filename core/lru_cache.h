// A cache of fixed capacity that evicts the least recently used value.
#pragma once

#include <list>
#include <unordered_map>

namespace levelproof {

template <typename Key, typename Value>
class LruCache {
 public:
  explicit LruCache(std::size_t capacity) : capacity_(capacity) {}

  // Calls `make()` on a miss. The reference is valid until the next call.
  template <typename Make>
  const Value& get(const Key& key, const Make& make) {
    if (const auto found = entry_by_key_.find(key); found != entry_by_key_.end()) {
      entries_.splice(entries_.begin(), entries_, found->second);
      return found->second->second;
    }
    if (!entries_.empty() && entries_.size() >= capacity_) {
      entry_by_key_.erase(entries_.back().first);
      entries_.pop_back();
    }
    entries_.emplace_front(key, make());
    entry_by_key_.emplace(key, entries_.begin());
    return entries_.front().second;
  }

  [[nodiscard]] std::size_t size() const { return entries_.size(); }

 private:
  using Entries = std::list<std::pair<Key, Value>>;

  std::size_t capacity_;
  Entries entries_;
  std::unordered_map<Key, typename Entries::iterator> entry_by_key_;
};

}  // namespace levelproof
