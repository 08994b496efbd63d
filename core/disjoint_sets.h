// A union-find over 0..size-1 that can also list a set's members. Lookups do not write, so threads may share it.
#pragma once

#include <utility>

#include "core/large_vector.h"

namespace levelproof {

class DisjointSets {
 public:
  explicit DisjointSets(int size = 0) {
    for (int i = 0; i < size; ++i) add();
  }

  int add() {
    const int added = static_cast<int>(entries_.size());
    entries_.push_back({added, added, 1});
    return added;
  }

  // Returns the representative of the member's set.
  [[nodiscard]] int find(int member) const { return entries_[member].leader; }

  // Returns false if they were already in one set. Relabelling the smaller set keeps the total at O(n log n).
  bool join(int a, int b) {
    int kept = find(a);
    int merged = find(b);
    if (kept == merged) return false;
    if (entries_[kept].size < entries_[merged].size) std::swap(kept, merged);
    for_each_member(merged, [&](int member) { entries_[member].leader = kept; });
    entries_[kept].size += entries_[merged].size;
    std::swap(entries_[kept].next, entries_[merged].next);
    return true;
  }

  template <typename Visit>
  void for_each_member(int member, const Visit& visit) const {
    int at = member;
    do {
      visit(at);
      at = entries_[at].next;
    } while (at != member);
  }

 private:
  struct Entry {
    int leader;
    int next;  // circular list of the set's members
    int size;  // valid on the leader
  };
  LargeVector<Entry> entries_;
};

}  // namespace levelproof
