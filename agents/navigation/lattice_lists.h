// Lists numbered items by the cell of a sparse square lattice that they are in. Each spans some heights.
#pragma once

#include <array>
#include <cstdint>
#include <unordered_map>
#include <vector>

#include "sim/navigation/height_set.h"

namespace levelproof {

class LatticeLists {
 public:
  using Cell = std::array<int, 2>;

  // Adds the next item, counting from 0.
  void add(const Cell& cell, const Heights& heights) {
    const auto [page, is_new] = pages_.try_emplace(page_of(cell));
    if (is_new) page->second.fill(-1);
    const auto item = static_cast<int>(items_.size());
    items_.push_back({static_cast<float>(heights.low), static_cast<float>(heights.high), -1});
    int* last = &page->second[slot_of(cell)];
    while (*last >= 0) last = &items_[*last].next;
    *last = item;
  }

  // Calls `visit(item)` for each that meets the heights, in the cells up to `range` from this one along both axes.
  // Those of one cell come in their order.
  template <typename Visit>
  void for_each_around(const Cell& middle, int range, const Heights& heights, const Visit& visit) const {
    // Rounding keeps order, so heights that meet still do.
    const auto low = static_cast<float>(heights.low);
    const auto high = static_cast<float>(heights.high);
    auto page = pages_.end();
    for (int x = middle[0] - range; x <= middle[0] + range; ++x) {
      for (int z = middle[1] - range; z <= middle[1] + range; ++z) {
        if (page == pages_.end() || page->first != page_of({x, z})) page = pages_.find(page_of({x, z}));
        if (page == pages_.end()) continue;
        for (int item = page->second[slot_of({x, z})]; item >= 0; item = items_[item].next) {
          if (items_[item].low <= high && items_[item].high >= low) visit(item);
        }
      }
    }
  }

 private:
  struct Item {
    float low;
    float high;
    int next;  // of its cell, or -1
  };
  static constexpr unsigned page_side = 16;

  [[nodiscard]] static std::uint64_t page_of(const Cell& cell) {
    return std::uint64_t{static_cast<unsigned>(cell[0]) / page_side} << 32U |
           static_cast<unsigned>(cell[1]) / page_side;
  }
  [[nodiscard]] static unsigned slot_of(const Cell& cell) {
    return static_cast<unsigned>(cell[0]) % page_side * page_side + static_cast<unsigned>(cell[1]) % page_side;
  }

  std::unordered_map<std::uint64_t, std::array<int, std::size_t{page_side} * page_side>> pages_;  // each cell's first
  std::vector<Item> items_;
};

}  // namespace levelproof
