// Grows vectors in large steps. A big level's arrays take hundreds of megabytes, so each reallocation is costly.
#pragma once

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <vector>

namespace levelproof {

// Asks the system to back the memory with huge pages, which saves most of the cost of first touching it.
void prefer_huge_pages(void* start, std::size_t bytes);

// Reserves capacity for at least `count` items. Unused capacity is never touched, so it costs no physical memory.
template <typename Item>
void reserve_ahead(std::vector<Item>& items, std::size_t count) {
  constexpr std::size_t growth = 4;
  if (count <= items.capacity()) return;
  std::vector<Item> larger;
  larger.reserve(std::max(count + count / 4, growth * items.capacity()));
  prefer_huge_pages(larger.data(), larger.capacity() * sizeof(Item));
  larger.assign(std::make_move_iterator(items.begin()), std::make_move_iterator(items.end()));
  items = std::move(larger);
}

template <typename Item>
void grow_to(std::vector<Item>& items, std::size_t count, const Item& value = {}) {
  reserve_ahead(items, count);
  items.resize(count, value);
}

}  // namespace levelproof
