// Visits all spans that are connected to some start spans. It ignores gravity, as a flying body would.
#pragma once

#include <cassert>
#include <cstdint>
#include <deque>
#include <optional>
#include <vector>

#include "sim/navigation/space_grid.h"

namespace levelproof {

class SpanFlood {
 public:
  enum class Order : std::uint8_t {
    BreadthFirst,
    ByTile,  // it finishes the spans that lie together in memory first, which is far quicker
  };

  explicit SpanFlood(const SpaceGrid& grid, Order order = Order::ByTile)
      : grid_(grid), near_indices_(order == Order::ByTile ? spans_per_tile : 0), is_open_(grid.spans().size()) {}

  void open(int span) {
    if (!is_open_[span]) far_.push_back(span);
    is_open_[span] = true;
  }

  // Returns the next open span, and opens its neighbours.
  std::optional<int> next() {
    assert(is_open_.size() == grid_.spans().size());  // the grid must not be split during a flood
    if (near_.empty()) {
      if (far_.empty()) return std::nullopt;
      near_.push_back(tile_ = far_.front());
      far_.pop_front();
    }
    const int span = near_.back();
    near_.pop_back();
    ++visited_;
    grid_.for_each_next_span(span, [&](int beside) {
      if (is_open_[beside] || std::abs(beside - tile_) >= near_indices_) return open(beside);
      is_open_[beside] = true;
      near_.push_back(beside);
    });
    return span;
  }

  [[nodiscard]] std::size_t visited() const { return visited_; }
  // By span.
  [[nodiscard]] const std::vector<bool>& is_open() const { return is_open_; }

 private:
  static constexpr int spans_per_tile = 4096;

  const SpaceGrid& grid_;
  int near_indices_;
  int tile_ = 0;  // a span in it
  std::vector<bool> is_open_;
  std::vector<int> near_;
  std::deque<int> far_;
  std::size_t visited_ = 0;
};

}  // namespace levelproof
