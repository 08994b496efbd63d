// Tests whether a vector contains an item.
#pragma once

#include <algorithm>
#include <vector>

namespace levelproof {

template <typename Item>
bool has(const std::vector<Item>& list, const typename std::vector<Item>::value_type& item) {
  return std::ranges::find(list, item) != list.end();
}

}  // namespace levelproof
