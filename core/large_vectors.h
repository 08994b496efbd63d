// The arrays of a large level take hundreds of megabytes, and each time that one moves, all of it is touched again.
#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

namespace levelproof {

// Makes sure that the vector can take so many items in all, in few moves. Room that is never used is never touched.
template <typename Item>
void make_room(std::vector<Item>& items, std::size_t count) {
  constexpr std::size_t growth = 4;
  if (count > items.capacity()) items.reserve(std::max(count + count / 4, growth * items.capacity()));
}

template <typename Item>
void grow_to(std::vector<Item>& items, std::size_t count, const Item& value = {}) {
  make_room(items, count);
  items.resize(count, value);
}

}  // namespace levelproof
