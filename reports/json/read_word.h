#pragma once

#include <fmt/core.h>

#include "level/input_error.h"
#include "reports/json/json_values.h"

namespace levelproof {

// The value, up to `last`, whose name_of() the text is. Throws InputError.
template <typename Enum>
Enum read_word(const Json& json, Enum last) {
  const auto word = json.get<std::string>();
  for (int value = 0; value <= static_cast<int>(last); ++value) {
    if (name_of(static_cast<Enum>(value)) == word) return static_cast<Enum>(value);
  }
  throw InputError(fmt::format("'{}' means nothing here", word));
}

}  // namespace levelproof
