// Visits all spans that are connected to some start spans, breadth first. It ignores gravity, as a flying body would.
#pragma once

#include <cassert>
#include <optional>
#include <vector>

#include "sim/navigation/space_grid.h"

namespace levelproof {

class SpanFlood {
 public:
  explicit SpanFlood(const SpaceGrid& grid) : grid_(grid), is_open_(grid.spans().size()) {}

  void open(int span) {
    if (!is_open_[span]) opened_.push_back(span);
    is_open_[span] = true;
  }

  // Returns the next open span, and opens its neighbours.
  std::optional<int> next() {
    assert(is_open_.size() == grid_.spans().size());  // the grid must not be split during a flood
    if (visited_ == opened_.size()) return std::nullopt;
    const int span = opened_[visited_++];
    grid_.for_each_next_span(span, [&](int beside) { open(beside); });
    return span;
  }

  [[nodiscard]] std::size_t visited() const { return visited_; }
  // By span.
  [[nodiscard]] const std::vector<bool>& is_open() const { return is_open_; }

 private:
  const SpaceGrid& grid_;
  std::vector<bool> is_open_;
  std::vector<int> opened_;
  std::size_t visited_ = 0;
};

}  // namespace levelproof
