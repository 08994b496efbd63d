// Grows vectors in large steps. A big level's arrays take hundreds of megabytes, so each reallocation is costly.
#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

namespace levelproof {

// Reserves capacity for at least `count` items. Unused capacity is never touched, so it costs no physical memory.
template <typename Item>
void reserve_ahead(std::vector<Item>& items, std::size_t count) {
  constexpr std::size_t growth = 4;
  if (count > items.capacity()) items.reserve(std::max(count + count / 4, growth * items.capacity()));
}

template <typename Item>
void grow_to(std::vector<Item>& items, std::size_t count, const Item& value = {}) {
  reserve_ahead(items, count);
  items.resize(count, value);
}

}  // namespace levelproof
