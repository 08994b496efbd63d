#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace levelproof {

// Quotes hide a separator, and are dropped.
inline std::vector<std::string> csv_fields_of(std::string_view line, char separator) {
  std::vector<std::string> fields(1);
  bool is_quoted = false;
  for (const char letter : line) {
    if (letter == '"') {
      is_quoted = !is_quoted;
    } else if (letter == separator && !is_quoted) {
      fields.emplace_back();
    } else {
      fields.back() += letter;
    }
  }
  return fields;
}

}  // namespace levelproof
