#include "core/csv.h"

#include <csv.h>

#include <algorithm>

#include "core/text.h"

namespace levelproof {

std::vector<std::string> csv_fields_of(std::string_view line, char separator) {
  std::vector<std::string> fields;
  const auto add = [](void* text, std::size_t size, void* list) {
    static_cast<std::vector<std::string>*>(list)->emplace_back(static_cast<const char*>(text), size);
  };
  csv_parser parser{};
  csv_init(&parser, 0);
  csv_set_delim(&parser, separator);
  csv_parse(&parser, line.data(), line.size(), add, nullptr, &fields);
  csv_fini(&parser, add, nullptr, &fields);
  csv_free(&parser);
  return fields;
}

std::string csv_quoted(std::string_view field) {
  std::string quoted(2 * field.size() + 2, '"');
  quoted.resize(csv_write(quoted.data(), quoted.size(), field.data(), field.size()));
  return quoted;
}

std::optional<double> csv_number_in(std::string field) {
  std::ranges::replace(field, ',', '.');
  return parse_number(field);
}

}  // namespace levelproof
