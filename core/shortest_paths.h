// The state of a search by Dijkstra's method or A*, over numbered nodes. The caller settles a node and then offers its
// neighbours, so it decides what the graph is and when to stop. Memory and time follow the nodes that are offered.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cassert>
#include <cmath>
#include <cstdint>
#include <functional>
#include <limits>
#include <memory>
#include <vector>

namespace levelproof {

// `From` says how the best path comes to a node. Nodes are settled by `Rank`, and the lower number wins a tie.
template <typename Cost, typename From = int, typename Rank = Cost>
class ShortestPaths {
 public:
  // Begins a new search, and keeps the memory of the last.
  void clear() {
    stamp_ += 2;
    open_.clear();
  }

  [[nodiscard]] bool is_settled(int node) const { return visit_of(node).stamp > stamp_; }
  // These two are of the best path so far, to a node that has been offered.
  [[nodiscard]] const Cost& cost_of(int node) const { return visit_of(node).cost; }
  [[nodiscard]] const From& from_of(int node) const { return visit_of(node).from; }
  [[nodiscard]] bool would_improve(int node, const Cost& cost) const {
    const Visit& visit = visit_of(node);
    return visit.stamp < stamp_ || (visit.stamp == stamp_ && cost < visit.cost);
  }

  // Takes the path if it is the best so far. For A*, the rank adds an estimate of the rest of the way.
  void offer(int node, const Cost& cost, const From& from, const Rank& rank) {
    assert(node >= 0);
    if (!would_improve(node, cost)) return;
    own_visit(node) = {cost, from, stamp_};
    open_.push_back(entry_of(rank, node));
    std::push_heap(open_.begin(), open_.end(), std::greater());
  }
  void offer(int node, const Cost& cost, const From& from = {}) { offer(node, cost, from, cost); }

  // The first in rank of the nodes that are not settled yet; -1 if there is none.
  int settle_next() {
    return settle_while([](const Entry&) { return true; });
  }
  int settle_next_within(const Rank& range) {
    return settle_while(
        [last = entry_of(range, std::numeric_limits<int>::max())](const Entry& entry) { return entry <= last; });
  }

  // The nodes of the best path; none unless the node is settled. `From` must be the node before, or -1 at a start.
  [[nodiscard]] std::vector<int> path_to(int node) const {
    std::vector<int> path;
    for (; node >= 0 && is_settled(node); node = from_of(node)) path.push_back(node);
    std::ranges::reverse(path);
    return path;
  }

 private:
  // The bits of floats that are not negative sort as their values do, so one word can hold the rank and the node.
  static constexpr bool is_packed = std::is_same_v<Rank, float>;
  using Entry = std::conditional_t<is_packed, std::uint64_t, std::pair<Rank, int>>;

  struct Visit {
    Cost cost{};
    From from{};
    int stamp = 0;  // `stamp_` once it is offered, and one more once it is settled
  };
  static constexpr std::size_t page_size = 256;
  using Page = std::array<Visit, page_size>;

  [[nodiscard]] static Entry entry_of(const Rank& rank, int node) {
    if constexpr (is_packed) {
      assert(!std::signbit(rank));
      return std::uint64_t{std::bit_cast<std::uint32_t>(rank)} << 32U | static_cast<std::uint32_t>(node);
    } else {
      return {rank, node};
    }
  }

  [[nodiscard]] static int node_of(const Entry& entry) {
    if constexpr (is_packed) {
      return static_cast<int>(static_cast<std::uint32_t>(entry));
    } else {
      return entry.second;
    }
  }

  template <typename IsDue>
  int settle_while(const IsDue& is_due) {
    while (!open_.empty() && is_due(open_.front())) {
      const int node = node_of(open_.front());
      pop();
      if (is_settled(node)) continue;
      ++own_visit(node).stamp;
      return node;
    }
    return -1;
  }

  [[nodiscard]] const Visit& visit_of(int node) const {
    const std::size_t page = static_cast<std::size_t>(node) / page_size;
    return page < pages_.size() && pages_[page] ? (*pages_[page])[static_cast<std::size_t>(node) % page_size] : unseen_;
  }

  Visit& own_visit(int node) {
    const std::size_t page = static_cast<std::size_t>(node) / page_size;
    if (page >= pages_.size()) pages_.resize(page + 1);
    if (!pages_[page]) pages_[page] = std::make_unique<Page>();
    return (*pages_[page])[static_cast<std::size_t>(node) % page_size];
  }

  // Unlike std::pop_heap, it picks a child without a branch, which would be mispredicted half of the time.
  void pop() {
    std::size_t hole = 0;
    for (std::size_t child = 1; child + 1 < open_.size(); child = 2 * hole + 1) {
      child += static_cast<std::size_t>(open_[child + 1] < open_[child]);
      open_[hole] = open_[child];
      hole = child;
    }
    open_[hole] = open_.back();
    std::push_heap(open_.begin(), open_.begin() + static_cast<std::ptrdiff_t>(hole) + 1, std::greater());
    open_.pop_back();
  }

  std::vector<std::unique_ptr<Page>> pages_;
  std::vector<Entry> open_;  // a heap
  int stamp_ = 2;
  Visit unseen_{};
};

}  // namespace levelproof
