// Looks up a kind of level, a rule or a fault by name, or throws an InputError that suggests the nearest name.
#pragma once

#include <fmt/core.h>

#include <functional>

#include "core/text.h"

namespace levelproof {

template <typename Item, typename NameOf>
const Item& find_by_name(const std::vector<Item>& items, const NameOf& name_of, const std::string& name,
                         std::string_view noun) {
  std::vector<std::string> known;
  for (const Item& item : items) {
    known.push_back(std::invoke(name_of, item));
    if (known.back() == name) return item;
  }
  throw InputError(fmt::format("unknown {} '{}'; did you mean '{}'? `generate --list` shows all", noun, name,
                               nearest_word(name, known)));
}

}  // namespace levelproof
